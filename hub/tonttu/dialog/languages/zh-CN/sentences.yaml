# See `en/sentences.yaml`. A percentage is matched as `{n} percent`, however it was said.
rules:
  it: "[把|将|让|叫]{target}[给|都|全部|全都|也|给我|帮我]"
  ba: (把|将){target}[给|都|全部|全都|也]
  its: "[把|将][{target}[的]]"
  adjust: (设置|设定|调节|调整|调|修改|更改)
  as: (到|为|成|至)
  with: "[[在|用]{target}[上]|<it>]"
  clean: (扫地|扫一下地|打扫|清扫|清洁|吸尘|打扫卫生)
  add: (加|添加|加上|加入|增加|新增|记|记上|记下|写上)[一下|一个|一项|一条]
  delete: (删除|删掉|移除|去掉|删了)
  on: (打开|开启|开开|开)
  off: (关闭|关掉|关上|关)
  once: "[一下|下|个]"
  to: (调|调节|调整|<raise>|<lower>|升|降|设|设置|设定|改|更改|修改|开|打开|变|换|切换)<as>
  amount: ({n} [percent]|{level})
  degrees: "{n} (度|摄氏度|degrees)"
  bit: "[一点|一点点|一点儿|一些|点|点儿|些|{n} percent]"
  some_degrees: "[一点|一点点|一些|点|些|<degrees>]"
  raise: (调高|调大|提高|增大|加大|增加|升高|开大)
  lower: (调低|调小|降低|减小|减少|关小)
  speed: (风速|速度|风量|风力|转速)
  song: "[歌|歌曲|曲目|音乐]"
  volume: (音量|声音)
  still: "[现在][还][都][是不是|有没有|是否|是]"
  asked: "[着|了][的](吗|么|没|没有)"
  much: "[现在][是|有](多少|几)[度]"

lists:
  level: {一半: 50, 最大: 100, 最高: 100, 最亮: 100, 最小: 1, 最低: 1, 最暗: 1}
  pace: {低速: 25, 低档: 25, 中速: 50, 中档: 50, 高速: 100, 高档: 100}
  watering: {浇水: [浇, 水], 浇浇水: [浇, 水], 浇点水: [浇, 水], 浇一下水: [浇, 水], 浇花: [浇, 水], 灌溉: [浇, 水]}
  halfway: {一半: 50}
  color:
    {红: red, 橙: orange, 黄: yellow, 绿: green, 蓝: blue, 紫: purple, 粉: pink, 粉红: pink,
     青: cyan, 白: white, 暖: 2700, 暖白: 2700, 暖黄: 2700, 自然: 4000, 冷: 5000, 冷白: 5000}
  mode: {制热: heat, 制冷: cool, 自动: auto, 除湿: dry, 送风: fan_only}
  power: {开: on, 打开: on, 亮: on, 关: off, 关闭: off, 关掉: off}
  opened: {开: open, 打开: open, 关: closed, 关闭: closed, 关好: closed, 关上: closed}
  bolted: {锁: locked, 锁好: locked, 锁上: locked, 上锁: locked}
  present: {在家: home}

intents:
  dismiss:
    - (算了|取消|没事|没事了|不用了)
  # 打开 and 关闭 are said of lamps, curtains and locks alike.
  on_or_open:
    - "[[在|给|把]{target:where}]<on><once>{target}"
    - <it>(打开|开启|开开|开起来|开)
    - <ba><on>(了|着)
    - <it>(完全|全)打开
  off_or_close:
    - "[[在|给|把]{target:where}]<off><once>{target}"
    - <it><off>
    - <ba><off>了
    - <it>(关起来|完全关闭|完全关上)
  turn_on:
    - (激活|启用){target}
  light_up:
    - (点亮|照亮){target}
    - <it>(点亮|点上|亮起来)
    - "[{target}]太(暗|黑)了"
  water:
    - "[开始][给{target}]{watering:where}"
  swing:
    - "[<it>][开始](摇头|摆头)"
    - (打开|开启)[{target}](摇头|摆头)
  stop_swinging:
    - "[<it>](停止|别|不要)(摇头|摆头)[了]"
    - (关闭|关掉)[{target}](摇头|摆头)
  turn_off:
    - (熄灭|熄|停用){target}
    - (<it>熄灭|<ba>(灭|熄)(了|掉))
    - 停止[给{target}]{watering:where}
  toggle:
    - 切换{target}
  open:
    - (拉开|升起)<once>{target}
    - <it>(拉开|拉开来|升起|升起来|升上去)
  close:
    - (拉上|合上|放下|降下){target}
    - <it>(拉上|合上|放下|放下来|降下|降下来|拉下来)
  lock:
    - (锁上|锁好|锁住|锁定|锁|上锁)<once>{target}
    - <it>(锁上|锁好|锁住|上锁|锁定|锁起来|反锁|锁)
    - <ba>锁[上|好]了
    - 给{target}上[个]锁
  unlock:
    - (解锁|解开)<once>{target}
    - (<it>|给{target})(解锁|开锁|解开)
  start:
    - (启动|运行|执行|开始|切换到){target}
    - <it>(启动|开始工作|开始运行)
  clean:
    - "[<it>|(用|启动){target}][开始|去]<clean><once>[{target:where}]"
  stop:
    - (停止|停下|停)[播放][{target}]
    - <it>(停|停止[播放|工作|运行]|停下|停下来|停掉)
    - (<ba>停了|停止{target}播放)
  stop_cleaning:
    - "[<it>](停止<clean>|别扫了)"
  pause:
    - 暂停<once>[播放][{target}]
    - (暂停{target}播放|<with>暂停[播放|音乐|<clean>])
    - "[{target}]别(放|唱)了"
  resume:
    - (继续|恢复|接着)[播放|放][{target}]
    - (播放{target}|(继续|恢复){target}播放)
    - <with>((继续|恢复)[播放][音乐]|取消暂停)
  next:
    - <with>[播放|放|播|来|换|切|(切|换|跳|切换)(到|成)](下一首|下一曲|下一个)<song>
    - <with>(切歌|换一首[歌]|换首歌|跳过(这首|当前)<song>)
    - 跳过{target}[上][的](这首|当前)<song>
  previous:
    - <with>[播放|放|播|换|切|返回|(切|换|跳|切换|回|退|返回)(到|回)](上一首|前一首|上一曲|上一个)<song>
  mute:
    - "[<it>|给{target}][<to>]静音"
    - (静音{target}|<its>声音<off>|<off>[{target}[的]]声音)
  unmute:
    - "[<it>](取消|解除)静音"
    - (取消|解除){target}静音
  dock:
    - <it>(回充|回去充电|去充电|回家|回去|返回|返回充电|(返回|回|回到|送回)[充电](座|桩|站|基站|底座|基座)[充电])
    - 召回{target}
  press:
    - (按下|按一下|按){target}
  set:
    - "[<it>]<to><amount>"
    - (<it>开{level}|<adjust>{target}<as><amount>)
  set_brightness:
    - <its>亮度[<to>]<amount>
    - <it>((调亮|调暗)(到|至)<amount>|(<to>|开)<amount>[的]亮度)
    - 以<amount>[的]亮度<on>{target}
    - (<adjust>|<raise>|<lower>)[{target}[的]]亮度<as><amount>
  set_position:
    - <it>(打开|开|拉开)({n} percent|{halfway:level})
    - <it>(打开|拉开|关|拉|升|降)(到|至)<amount>
    - <its>(位置|开度)<to><amount>
    - <it><to><amount>[的](位置|开度)
    - <it>(关|关上|拉上){halfway:level}
  set_speed:
    - <its><speed>[<to>]<amount>[档|挡]
    - <it>[<to>|开]({n}(档|挡)|{pace:level}|{level}(档|挡|风|风速))
    - <its><speed><to>{pace:level}
    - <adjust>[{target}[的]]<speed><as><amount>[档|挡]
  set_volume:
    - <its><volume>[<to>]<amount>
    - (<adjust>|<raise>|<lower>)[{target}[的]]<volume><as><amount>
  set_temperature:
    - <its>(温度|室温)<to>(<degrees>|{n})
    - <it>[<to>|开]<degrees>
    - <adjust>[{target}[的]]温度<as>(<degrees>|{n})
    - (<adjust>{target}<as>|<to>)<degrees>
  set_humidity:
    - <its>湿度<to>{n} [percent]
  set_color:
    - <its>[颜色](<to>|改|调|变|换){color:value}[色|光|色光][的]
    - <adjust>{target}[颜色]<as>{color:value}[色|光|色光]
  set_white:
    - <its>色温<to>{n} [k]
  set_mode_and_temperature:
    - <it>[<to>|开]{mode:value}[模式]<degrees>
  set_mode:
    - (<it>(<to>|开)|<on>{target}){mode:value}[模式]
  choose:
    - <it><to>{item}
  brighter:
    - "[<it>][再|更][调|变|调得]亮<bit>"
    - <its>亮度<raise><bit>
    - (调亮{target}|<raise>[{target}[的]]亮度)
  dimmer:
    - "[<it>][再|更][调|变|调得]暗<bit>"
    - <its>亮度<lower><bit>
    - (调暗{target}|<lower>[{target}[的]]亮度)
  louder:
    - <its><volume>[再](<raise>|大)<bit>
    - <its><volume>(加|<raise>){n}
    - <raise>[{target}[的]]<volume>
    - "[{target}](大声<bit>|大点声)"
  quieter:
    - <its><volume>[再](<lower>|小)<bit>
    - <its><volume>((减|<lower>){n}|太大了)
    - <lower>[{target}[的]]<volume>
    - "[{target}](小声<bit>|小点声)"
  faster:
    - <its><speed>(<raise>|大|快)<bit>
  slower:
    - <its><speed>(<lower>|小|慢)<bit>
  warmer:
    - <its>温度[再](<raise>|高)<some_degrees>
    - <raise>[{target}[的]]温度
    - <it><raise><degrees>
  cooler:
    - <its>温度[再](<lower>|低)<some_degrees>
    - <lower>[{target}[的]]温度
    - <it><lower><degrees>
  up:
    - <it>(<raise><bit>|大(一点|点|一些))
  down:
    - <it>(<lower><bit>|小(一点|点|一些))
  add_item:
    - (把|将){item}(加|添加|加入|放|记|写)(到|进|入|在|至){target}[上|中]
    - <add>{item}(到|至){target}[上|中]
    - "[在|往|给|向]{target}[上|中]<add>{item}"
    - (添加|新建|创建)[一个|一条|一项](任务|待办){item}
  complete_item:
    - (把|将)[{target}[上|中|里]的]{item}标记为[已]完成
  remove_item:
    - (把|将){item}从{target}[上|中]<delete>
    - "[从|在]{target}[上|中]<delete>{item}"
    - <delete>{target}[上|中|里]的{item}
    - (把|将){target}[上|中|里]的{item}<delete>
  read_list:
    - "{target}[上|中]有(什么|哪些)[东西]"
  ask_time:
    - "[是](几点|什么时间)[钟][了]"
  ask_date:
    - 今天[是](几号|[几月]几[号|日]|星期几|周几)
  ask_temperature:
    - "[{target}[现在][的]]温度(<much>|怎么样)"
    - "[{target}][现在][有](多少|几)度"
  ask_humidity:
    - "[{target}[现在][的]]湿度(<much>|怎么样)"
  ask_power:
    - "{target}<still>{power:value}<asked>"
    - "{target}[现在](是不是|有没有|是否){power:value}[着|了]"
    - "[还][有](哪些|几个|多少){target}[还][是]{power:value}[着|了][的]"
  ask_open:
    - "{target}<still>{opened:value}<asked>"
    - "{target}[现在](是不是|有没有|是否){opened:value}[着|了]"
    - "[还][有](哪些|几个|多少){target}[还][是]{opened:value}[着|了][的]"
  ask_lock:
    - "{target}<still>{bolted:value}<asked>"
  ask_presence:
    - "{target}({present:value}吗|在哪[里|儿])"
  ask_state:
    - "{target}(<much>|[现在][是]什么状态|[的]状态[是什么|怎么样])"
