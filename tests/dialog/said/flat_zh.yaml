# What each sentence brings about in `homes/flat_zh.yaml`: the changes, or else [the answer].
# `@room` is where it is said. Recorded from the hub, then checked by a model.
- does: light.kitchen brightness=102 on; light.counter on
  said:
  - 打开厨房的灯
  - 把厨房的灯打开
  - 请帮我把厨房的灯打开一下
  - 开一下厨房的灯
  - 厨房太暗了
  - 厨房的灯给我开开
  - 打開廚房的燈
  - 把厨房的灯开着
  - 开启厨房照明
- does: light.kitchen brightness=102 on
  said:
  - 打开厨房灯
  - 厨房开灯
  - 厨房灯开一下
  - 厨房灯亮起来
  - 我想把厨房灯打开
  - 厨房把灯打开
  - 给厨房开灯
- does: light.master brightness=102 on
  said:
  - 开灯 @master
  - 打开主卧室的灯
- does: light.living off; light.floor off
  said:
  - 关灯 @living
  - 把灯关了 @living
  - 把客厅的灯都关掉
  - 帮我把客厅和厨房的灯关掉
  - 请关闭客厅里的所有灯
  - 客厅的灯关掉
  - 客厅灯光关闭
  - 把一楼的灯全都关掉
  - 把第一层的灯关掉
- does: '[这样的设备有8个。是哪一个，或者在哪个房间？]'
  said:
  - 关灯
- does: light.living off; light.floor off; light.bedside off
  said:
  - 关闭所有的灯
  - 把所有灯都关了
  - 把家里的灯都关了
  - 全屋关灯
  - 关掉全部灯光
- does: light.bedside off
  said:
  - 关掉二楼的灯
  - 把主卧床头灯关掉
  - 关掉阅读灯
- does: '[哪一个：床头灯、吸顶灯还是次卧灯？]'
  said:
  - 打开卧室的灯
- does: light.second on
  said:
  - 打开次卧的灯
- does: light.floor off
  said:
  - 能帮我关一下落地灯吗？
  - 落地灯关了吧
  - 把落地灯灭了
  - 麻烦你把落地灯给关上
  - 关一下客厅的落地灯
  - 落地灯帮我关一下
  - 落地灯关掉好吗
  - 请你帮忙把落地灯关一下好吗？
- does: light.kitchen brightness=128 on
  said:
  - 把厨房灯的亮度调到50%
  - 厨房灯调到百分之五十
  - 厨房灯亮度五十
  - 以50%的亮度打开厨房灯
  - 把厨房灯打开到50%
  - 厨房灯开一半亮度
- does: light.floor brightness=153
  said:
  - 把落地灯调亮一点
  - 落地灯再亮一些
  - 把落地灯调得亮一点
- does: light.floor brightness=51
  said:
  - 落地灯暗一点
  - 把落地灯亮度降到20%
  - 让落地灯变暗
- does: light.living brightness=102; light.floor brightness=51
  said:
  - 把客厅的灯调暗一些
- does: light.floor brightness=255
  said:
  - 落地灯调到最亮
  - 落地灯开最亮
- does: light.floor brightness=128
  said:
  - 落地灯亮度调到一半
  - 把落地灯调到50%的亮度
- does: light.floor brightness=76
  said:
  - 将落地灯的亮度设置为百分之三十
  - 设置落地灯亮度为30%
  - 调节落地灯亮度到30
- does: light.kitchen brightness=76 on
  said:
  - 打开厨房灯，亮度30%
  - 打开厨房灯并调到30%
- does: light.living rgb_color=[255, 0, 0]
  said:
  - 把客厅吸顶灯调成红色
  - 把客厅吸顶灯改为红色的
- does: light.living rgb_color=[0, 0, 255]
  said:
  - 客厅灯变成蓝色
- does: light.living rgb_color=[255, 167, 87] color_temp_kelvin=2700
  said:
  - 把客厅的灯换成暖光
- does: light.living rgb_color=[0, 128, 0]
  said:
  - 把客厅吸顶灯的颜色改成绿色
  - 客厅吸顶灯变绿
- does: light.living rgb_color=[255, 177, 110] color_temp_kelvin=3000
  said:
  - 客厅吸顶灯色温调到3000K
- does: light.floor brightness=204
  said:
  - 把落地灯亮度提高到80%
- does: cover.garage current_position=100 open
  said:
  - 打开车库门
  - 把车库门打开
  - 车库门升起来
  - 打开车库的门
  - 把车库的门开一下
  - 车库开门
- does: cover.left current_position=0 closed; cover.right current_position=0 closed
  said:
  - 关上客厅的窗帘
  - 把客厅窗帘拉上
  - 关闭所有窗帘
  - 把客厅窗帘拉下来
  - 把客厅的窗帘全部关上
  - 关客厅窗帘
  - 合上客厅的窗帘
- does: cover.master current_position=100 open
  said:
  - 拉开主卧的窗帘
  - 窗帘拉开 @master
  - 把主卧窗帘全部打开
  - 把主卧窗帘完全打开
  - 把主卧窗帘拉开来
- does: cover.master current_position=50 open
  said:
  - 主卧窗帘开一半
  - 把智能窗帘调到50%
  - 主卧的窗帘打开一半
- does: cover.master current_position=30 open
  said:
  - 把主卧窗帘打开到30%
- does: cover.left current_position=0 closed
  said:
  - 把左边的窗帘关上
- does: cover.master current_position=60 open
  said:
  - 主卧窗帘打开百分之六十
- does: cover.left current_position=50
  said:
  - 把左窗帘关一半
- does: '[哪一个：左窗帘、智能窗帘还是右窗帘？]'
  said:
  - 窗帘停
- does: '[哪一个：车库门、后门还是前门锁？]'
  said:
  - 开门
- does: cover.master current_position=40 open
  said:
  - 把智能窗帘的位置设为40%
- does: lock.back locked
  said:
  - 锁上后门
  - 把后门锁上
  - 后门上锁
  - 锁门
  - 把所有门都锁上
  - 把门锁好
  - 把后门锁了
  - 把后门锁起来
  - 锁一下后门
  - 关上后门
  - 请把后门锁好
  - 帮我锁后门
  - 把后门给锁上
  - 给后门上个锁
  - 把后门反锁
  - 锁上厨房的门
  - 把所有的锁都锁上
  - 锁好所有门
- does: lock.front unlocked
  said:
  - 解锁前门
  - 打开前门锁
  - 把前门的锁打开
  - 前门开锁
  - 给前门解锁
  - 打开前门
  - 解开前门锁
  - 把玄关的门锁打开
  - 把前门锁打开
  - 前门解锁
  - 把前门的锁解开
  - 开前门的锁
- does: '[是的，前门锁现在锁着。]'
  said:
  - 前门锁了吗
- does: valve.garden current_position=100 open
  said:
  - 打开灌溉阀
  - 打开后院的阀门
  - 打开后院的水阀
  - 给后院浇水
  - 开始浇水
  - 打开灌溉
  - 打开后院灌溉阀
  - 把灌溉阀打开
  - 给院子浇水
  - 打开后院的灌溉
- does: valve.garden current_position=50 open
  said:
  - 灌溉阀开一半
  - 把灌溉阀门开到50%
- does: fan.master percentage=100 on
  said:
  - 打开主卧的风扇
  - 开风扇 @master
  - 吊扇开到最大
  - 把主卧的吊扇打开
  - 开一下吊扇
- does: fan.bath off
  said:
  - 关掉排气扇
  - 关掉卫生间的风扇
  - 把排气扇停了
  - 卫生间排气扇关掉
  - 关闭二楼所有风扇
- does: fan.master percentage=50 on
  said:
  - 吊扇调到二档
  - 吊扇风速调到50%
  - 把吊扇的风速调到一半
  - 吊扇调成2档
  - 把吊扇风力调到50%
- does: fan.master percentage=75 on
  said:
  - 吊扇开三档
  - 吊扇转速调到75%
- does: fan.master oscillating=True
  said:
  - 让吊扇摇头
- does: fan.master percentage=25 on
  said:
  - 把吊扇调到低速
  - 风扇大一点 @master
  - 吊扇风速调高
  - 把吊扇开到百分之二十五
- does: media_player.speaker paused
  said:
  - 暂停
  - 暂停音乐
  - 暂停播放
  - 音乐暂停一下
  - 暂停一下
  - 把音箱暂停
  - 别放了
  - 暂停厨房的音乐
  - 音箱别唱了
  - 暂停小爱音箱
  - 先暂停
  - 把歌暂停
- does: media_player.speaker idle
  said:
  - 停止播放
  - 音乐停一下
  - 停止音乐
  - 把音乐停了
- does: media_player.tv playing
  said:
  - 继续播放
  - 继续播放电视
  - 电视继续
  - 恢复播放客厅电视
  - 继续放音乐
  - 继续播放客厅的电视
  - 让电视继续播放
  - 恢复电视播放
  - 取消暂停
- does: media_player.speaker media_track=4
  said:
  - 下一首
  - 换下一首歌
  - 切到下一首
  - 跳过这首歌
  - 音箱下一首
  - 在小爱音箱上播放下一首
  - 跳到下一首
  - 下一曲
  - 放下一首
  - 来下一首
  - 换一首
  - 切下一首歌
  - 播放下一首歌曲
  - 播放下一首音乐
  - 厨房的音箱换一首歌
- does: media_player.speaker media_track=2
  said:
  - 上一首
  - 放上一首歌
  - 回到上一首歌
  - 播放前一首
  - 小爱音箱上一首
- does: media_player.speaker volume_level=0.3
  said:
  - 音量调到30
  - 把音量调到百分之三十
  - 把小爱音箱的声音调到30
- does: '[已把小爱音箱调到50%。]'
  said:
  - 把音箱的音量调到50%
  - 把音乐声音调到一半
- does: media_player.speaker volume_level=0.6
  said:
  - 声音大一点
  - 音量加10
  - 调大音量
  - 声音开大点
  - 大点声
- does: media_player.speaker volume_level=0.4
  said:
  - 小声点
  - 声音太大了
  - 把音箱音量减小一点
  - 音量调低
- does: media_player.speaker volume_level=1.0
  said:
  - 音量最大
- does: media_player.tv volume_level=0.4
  said:
  - 把电视声音调小
- does: media_player.speaker volume_level=0.0 is_volume_muted=True
  said:
  - 静音
  - 把声音关掉
  - 把小爱音箱静音
- does: media_player.tv volume_level=0.0 is_volume_muted=True
  said:
  - 把电视静音
  - 电视静音
  - 给电视静音
- does: media_player.tv off
  said:
  - 关掉电视
  - 把电视关了
  - 把电视机关掉
- does: media_player.speaker off
  said:
  - 关掉音乐
  - 把音乐关了
- does: media_player.speaker volume_level=0.2
  said:
  - 把音量降到20%
  - 音量设为百分之二十
  - 音量调成20%
  - 把音量调小到20
- does: vacuum.robot cleaning
  said:
  - 开始扫地
  - 启动扫地机器人
  - 让扫地机开始打扫
  - 打扫客厅
  - 打扫一下客厅
  - 扫一下地
  - 让石头扫地机去扫地
  - 让扫地机清扫客厅
  - 用扫地机打扫一下
  - 启动石头扫地机
  - 让扫地机器人开始扫地
  - 扫地机开始工作
  - 开始打扫卫生
  - 帮我扫地
  - 打开扫地机
  - 让扫地机打扫一下
  - 启动客厅的扫地机器人
  - 开始吸尘
- does: vacuum.robot returning
  said:
  - 让扫地机回去充电
  - 扫地机回充
  - 让扫地机器人返回基站
  - 叫扫地机回家
  - 召回扫地机
  - 让石头回去充电
  - 让扫地机回基座
  - 让扫地机器人回到充电底座
  - 扫地机返回充电桩
  - 让扫地机回去吧
  - 让客厅的扫地机回充
- does: vacuum.robot idle
  said:
  - 扫地机停下
- does: todo.shopping 2
  said:
  - 把牛奶加到购物清单
  - 把牛奶加入购物清单里
  - 购物清单加上牛奶
  - 在购物清单里添加苹果
  - 添加牛奶到购物清单
  - 往购物清单里加两斤苹果
  - 帮我在购物清单上记一下买酱油
  - 给购物清单添加面包
  - 把牛奶和面包加到购物清单
  - 在购物清单中加入牛奶
  - 帮我把卫生纸加进购物清单
  - 购物清单里加个苹果
  - 把牛奶添加至我的购物清单
  - 加牛奶到购物清单
- does: todo.shopping 0
  said:
  - 把鸡蛋从购物清单里删掉
  - 购物清单里删除鸡蛋
  - 把鸡蛋从购物清单中移除
  - 把购物清单里的鸡蛋删掉
  - 把购物清单里的鸡蛋标记为完成
- does: '[购物清单里有鸡蛋。]'
  said:
  - 购物清单里有什么
- does: todo.chores 1
  said:
  - 把倒垃圾添加到家务清单中
  - 把买菜放到家务清单里
  - 把洗衣服记到家务里
- does: climate.living temperature=26.0
  said:
  - 空调调到26度
  - 把空调温度设为二十六度
  - 空调26度
- does: climate.living temperature=24.0
  said:
  - 空调开到24度
  - 把空调调成二十四度
- does: climate.living temperature=22.0
  said:
  - 温度调高两度
  - 把客厅温度调到22
  - 空调调高两度
  - 室温调到22度
- does: climate.living temperature=19.0
  said:
  - 空调调低一度
- does: '[已打开客厅空调。]'
  said:
  - 打开空调
- does: climate.living off
  said:
  - 关空调
  - 把空调关了
- does: climate.living cool
  said:
  - 空调开制冷
  - 把空调切换到制冷模式
  - 空调改成制冷
  - 打开空调制冷
- does: climate.living temperature=26.0 cool
  said:
  - 空调制冷26度
- does: '[温度现在18.25°C。]'
  said:
  - 主卧多少度
- does: '[客厅空调现在19.5°C。]'
  said:
  - 客厅现在温度是多少
- does: humidifier.master on
  said:
  - 打开加湿器
- does: humidifier.master humidity=55
  said:
  - 湿度调到55
- does: switch.coffee on
  said:
  - 打开咖啡机
- does: climate.living temperature=22.5
  said:
  - 把温度设置成二十二点五度
- does: climate.living temperature=21.0
  said:
  - 空调温度升高1度
  - 把客厅的温度设置为21摄氏度
- does: '[不，厨房灯现在关着。]'
  said:
  - 厨房灯开着吗
  - 厨房灯开了吗
- does: '[8个里有3个：床头灯、落地灯和吸顶灯。]'
  said:
  - 哪些灯开着
- does: light.floor off; cover.left current_position=0 closed; cover.right current_position=0 closed
  said:
  - 关掉落地灯然后拉上客厅窗帘
- does: light.kitchen brightness=102 on; switch.coffee on
  said:
  - 打开厨房灯和咖啡机
- does: '[是的，落地灯现在开着。]'
  said:
  - 落地灯是开着的吗
- does: '[是的，车库门现在关着。]'
  said:
  - 车库门关好了没有
- does: light.counter on
  said:
  - 打开厨房的灯带
- does: light.kitchen brightness=102 on; light.counter on; light.master brightness=102 on
  said:
  - 把厨房和主卧的灯都打开
- does: light.master brightness=102 on; light.second on
  said:
  - 打开二楼的全部灯
- does: light.floor brightness=178
  said:
  - 落地灯亮度百分之七十
  - 落地灯调到70
  - 落地灯调到七十的亮度
  - 落地灯的亮度调整为百分之七十
- does: light.floor brightness=3
  said:
  - 把落地灯的亮度调到最低
  - 把落地灯调到最暗
- does: light.living brightness=51; light.floor brightness=51
  said:
  - 把客厅灯光调到20%
  - 将客厅的亮度降低到20%
- does: light.living rgb_color=[128, 0, 128]
  said:
  - 把客厅吸顶灯设置成紫色
- does: cover.left current_position=50; cover.right current_position=50
  said:
  - 客厅窗帘关到一半
- does: cover.left current_position=30; cover.right current_position=30
  said:
  - 把客厅窗帘调到百分之三十
- does: cover.master current_position=75 open
  said:
  - 将智能窗帘设置到75%
  - 把智能窗帘开到75%的位置
- does: media_player.speaker volume_level=0.8
  said:
  - 把厨房音箱音量开到80
- does: climate.living temperature=23.0
  said:
  - 客厅空调设定为23度
- does: climate.living temperature=25.0
  said:
  - 空调温度调到25
- does: valve.garden current_position=25 open
  said:
  - 灌溉阀调到25%
  - 把灌溉阀的开度设为25%
- does: passed on
  said:
  - 打开楼上的灯
  - 关掉楼下所有的灯
  - 落地灯关了
  - 客厅太亮了
  - 除了落地灯都关掉
  - 客厅的灯不用了，关掉吧
  - 落地灯开到三成
  - 开车库
  - 拉窗帘 @living
  - 把客厅的窗帘拉起来
  - 打开窗户
  - 关水
  - 播放周杰伦的歌
  - 打扫厨房
  - 我好冷
  - 不要打开厨房灯
  - 别开厨房灯
  - 十分钟后打开厨房灯
  - 明天早上七点打开厨房灯
  - 厨房灯打开了
  - 落地灯关了？
  - 落地灯怎么关
  - 为什么落地灯开着
  - 打开书房的灯
  - 打开卫生间的灯
  - 打开烤箱
  - 谁打开了落地灯
  - 落地灯关没关
  - 落地灯开不开
  - 我已经把落地灯关了
  - 打开厨房灯再讲个笑话
  - 开心
  - 关于落地灯
  - 你把落地灯关了吗
  - 你把落地灯关了？
  - 把客厅那个落地灯关了
  - 落地灯可以关了
  - 落地灯太亮了，调暗一点
  - 我想要客厅的灯是红色的
  - 拉一下主卧窗帘
  - 把主卧的窗帘半开
  - 音量减半
  - 把空调打开调到26度
