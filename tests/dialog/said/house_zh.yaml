# What each sentence brings about in `homes/house_zh.yaml`: the changes, or else [the answer].
# `@room` is where it is said. Recorded from the hub, then checked by a model.
- does: light.living brightness=100 on
  said:
  - 请打开客厅灯
  - 客厅灯开
  - 客厅灯，打开
- does: light.living brightness=100 on; light.tv brightness=100 on
  said:
  - 打开客厅的灯
  - 把楼下的灯全部打开
  - 把楼下的灯全开了
- does: light.b1 brightness=100 on
  said:
  - 打开卧室1的灯
  - 打开卧室一的灯
  - 打开一号卧室的灯
  - 把这个房间的灯打开 @master
  - 把灯都打开 @master
  - 开下灯 @master
  - 帮我开个灯 @master
- does: light.b1 brightness=100 on; light.b2 brightness=100 on
  said:
  - 打开所有卧室的灯
- does: light.b1 brightness=100 on; light.b2 brightness=100 on; light.kid on
  said:
  - 打开楼上所有的灯
- does: light.kid on
  said:
  - 打开儿童房的灯
  - 打开夜灯
- does: light.porch on
  said:
  - 打开门廊的灯
  - 可以把门廊灯打开吗
- does: light.string on
  said:
  - 打开露台的灯
- does: switch.light on
  said:
  - 打开游戏室的灯
- does: media_player.tv volume_level=0.5 media_track=0 idle
  said:
  - 打开电视
  - 打开电视机
- does: switch.plug on
  said:
  - 打开圣诞树
- does: light.b1 brightness=128 on
  said:
  - 请将卧室1灯的亮度调至50%
  - 卧室1灯亮度调成五十
- does: light.b2 brightness=204 on
  said:
  - 把卧室2的灯调到百分之八十
- does: light.b2 brightness=255 on
  said:
  - 卧室二的亮度调到100
- does: light.living brightness=255 on
  said:
  - 把客厅灯亮度调为最大
  - 把客厅灯开到百分之百
- does: light.living brightness=128 on
  said:
  - 把客厅灯调到50%亮度
  - 客厅灯调成一半亮度
- does: light.living brightness=100 rgbw_color=[0, 0, 255, 0] rgb_color=[0, 0, 255] on
  said:
  - 把客厅灯设为蓝色
- does: light.living brightness=100 rgbw_color=[255, 0, 0, 0] rgb_color=[255, 0, 0] on
  said:
  - 客厅灯改红色
- does: light.b1 brightness=100 rgbw_color=[255, 0, 0, 0] rgb_color=[255, 0, 0] on
  said:
  - 把灯调成红色 @master
- does: light.b1 brightness=102 on
  said:
  - 亮度调到40% @master
- does: light.living brightness=51 on
  said:
  - 让客厅灯更亮一些
  - 把客厅灯的亮度增加20%
  - 客厅灯调亮20%
- does: lock.smart locked
  said:
  - 锁上智能门锁
  - 锁上智能锁
  - 把入口的门锁上
  - 锁上入口的锁
  - 锁上前门
  - 把大门锁上
  - 智能门锁上锁
  - 关闭智能门锁
- does: lock.rear locked
  said:
  - 把后门锁上
- does: lock.smart locked; lock.rear locked
  said:
  - 锁上所有的门
  - 把门都锁上
- does: '[哪一个：后门锁还是智能门锁？]'
  said:
  - 锁门
- does: valve.f current_position=100 open
  said:
  - 打开前院的阀门
  - 打开前院的灌溉阀
  - 打开前院灌溉阀门
  - 给前院浇水
- does: valve.b current_position=50 open
  said:
  - 把后院的阀门开到一半
- does: valve.f current_position=50 open
  said:
  - 把前院灌溉阀门设置为50%
- does: valve.main closed
  said:
  - 关闭总水阀
  - 把水阀关了
  - 关掉所有阀门
- does: '[哪一个：车库门1还是车库门2？]'
  said:
  - 打开车库门
- does: cover.g2 current_position=100 open
  said:
  - 打开车库门2
  - 打开二号车库门
- does: cover.b current_position=100 open
  said:
  - 打开卧室的百叶窗
  - 打开卧室1的窗帘
  - 打开窗帘 @master
  - 把卧室百叶窗升上去
- does: cover.l current_position=100 open
  said:
  - 拉开客厅窗帘
- does: cover.l current_position=50 open
  said:
  - 把客厅的窗帘开到百分之五十
  - 把智能窗帘拉开一半
  - 客厅窗帘开50%
- does: cover.b current_position=100 open; cover.l current_position=100 open
  said:
  - 打开所有的窗帘
- does: '[哪一个：小度还是户外音箱？]'
  said:
  - 暂停音乐
- does: media_player.nest paused
  said:
  - 暂停音乐 @living
- does: media_player.out paused
  said:
  - 暂停户外音箱
  - 暂停户外音箱的播放
  - 暂停户外音箱的音乐
  - 暂停屋顶露台的音乐
  - 把露台的音乐暂停一下
  - 户外音箱暂停播放
- does: media_player.out media_track=3
  said:
  - 让户外音箱播放下一首
  - 户外音箱切到下一首歌
  - 户外音箱切歌
  - 跳过户外音箱上的这首歌
- does: media_player.out media_track=1
  said:
  - 户外音箱回到上一首
  - 把户外音箱切换到上一曲
- does: media_player.out volume_level=0.2
  said:
  - 把户外音箱的音量设置为20%
  - 户外音箱音量20
- does: media_player.out volume_level=1.0
  said:
  - 把户外音箱的声音调到最大
- does: media_player.nest volume_level=0.0
  said:
  - 把客厅的音量调到零
- does: media_player.out volume_level=0.0 is_volume_muted=True
  said:
  - 把户外音箱调成静音
  - 将户外音箱设为静音
- does: media_player.out off
  said:
  - 关闭户外音箱
- does: media_player.out idle
  said:
  - 停止户外音箱
  - 停止播放户外音箱的音乐
- does: media_player.nest volume_level=0.4
  said:
  - 小度声音小一点
- does: media_player.out volume_level=0.1
  said:
  - 把户外音箱的音量调低到10%
- does: media_player.out volume_level=0.3
  said:
  - 把露台音乐的音量调到30
- does: vacuum.d cleaning
  said:
  - 启动楼下扫地机器人
  - 启动楼下的扫地机
  - 让楼下的扫地机开始清扫
  - 打扫楼下
  - 让客厅的扫地机器人开始工作
  - 开始清扫客厅
- does: vacuum.u returning
  said:
  - 让楼上扫地机器人回去充电
  - 让扫地机回充电座
  - 让楼上的扫地机返回
  - 把楼上的扫地机送回充电座
- does: vacuum.u idle
  said:
  - 扫地机别扫了
- does: vacuum.u paused
  said:
  - 暂停扫地机
- does: '[哪一个：空气净化器还是卧室风扇？]'
  said:
  - 打开风扇
- does: fan.b percentage=100 on
  said:
  - 打开卧室风扇
  - 打开卧室1的风扇
  - 卧室风扇开到最大档
  - 卧室风扇开最大风
- does: fan.air percentage=100 on
  said:
  - 打开净化器
- does: fan.b percentage=50 on
  said:
  - 把卧室风扇的风速设为50%
  - 卧室风扇调到中档
- does: todo.t 1
  said:
  - 把牛奶加到超市购物清单
  - 把牛奶加到购物清单里
- does: todo.p 1
  said:
  - 在个人任务里添加历史作业
  - 把历史作业加到我的待办事项
  - 把打扫厨房加到我的任务列表
  - 给个人任务加一项交房租
  - 把历史作业添加到个人任务待办清单
  - 在我的待办清单里加上打扫厨房
- does: '[哪一个：个人任务还是超市购物？]'
  said:
  - 添加一个任务：交房租
- does: '[哪一个：小度、户外音箱还是智能电视？]'
  said:
  - 继续
- does: passed on
  said:
  - 打开第二间卧室的灯
  - 门廊灯能打开吗
  - 浇一下后院
  - 关闭总阀
  - 把两个车库门都打开
  - 把窗帘打开一点 @living
  - 打开卧室2的风扇
  - 门廊灯是开的
  - 我打开了门廊灯
  - 日落时打开门廊灯
  - 等我回家再打开门廊灯
  - 门廊灯开没开
  - 不用打开门廊灯
  - 打开卧室3的灯
  - 开
  - 关
  - 关了吧
  - 开玩笑
  - 开会
  - 下一个问题
  - 锁屏
  - 加油
  - 门廊灯可以调亮度吗
  - 门廊灯开着呢
  - 门廊灯开关
  - 卧室1灯50
