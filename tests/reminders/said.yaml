# Model-labelled. Each is said at 13:00 on Monday 1 March 2027.
timers:  # seconds, name
  Set a timer for ten minutes.: [600, ""]
  timer 5 min: [300, ""]
  Could you start a 25-minute timer please?: [1500, ""]
  set a twenty-five minute pasta timer: [1500, pasta]
  Set a pizza timer for 12 minutes: [720, pizza]
  set a timer for half an hour: [1800, ""]
  set a timer for an hour and a half: [5400, ""]
  set a timer for two and a half minutes for the eggs: [150, eggs]
  start a timer called Tea for 1 hour, 2 minutes and 3 seconds: [3723, Tea]
  set a timer for a quarter of an hour: [900, ""]
  set a timer for three quarters of an hour: [2700, ""]
  I need a timer for 1.5 hours: [5400, ""]
  ninety second timer: [90, ""]
  count down 30 seconds: [30, ""]
  set a timer for 10 minutes for me: [600, ""]
  设置一个十分钟的计时器: [600, ""]
  帮我定个半小时的闹钟: [1800, ""]
  倒计时 ９０ 秒: [90, ""]
  計時一個半小時: [5400, ""]
  定时一小时二十分钟: [4800, ""]
  计时两分半: [150, ""]
  计时一刻钟: [900, ""]
  设一个八分钟的煮蛋计时器: [480, 煮蛋]
reminders:  # when, text
  Remind me at seven to call mum: [03-01T19:00, call mum]
  remind me to call Mum at 7:30 a.m.: [03-02T07:30, call Mum]
  remind me in 20 minutes to turn off the kitchen light: [03-01T13:20, turn off the kitchen light]
  "In an hour, remind me about the laundry": [03-01T14:00, the laundry]
  remind me tomorrow to take out the bins at seven: [03-02T07:00, take out the bins]
  remind me at seven to call mum tomorrow: [03-02T07:00, call mum]
  remind me tomorrow at three to go: [03-02T15:00, go]
  remind me at six that the film starts at eight: [03-01T18:00, the film starts at eight]
  remind me to look at the oven at half past two: [03-01T14:30, look at the oven]
  remind me at ten to five to leave: [03-01T16:50, leave]
  remind me at five to feed the cat: [03-01T17:00, feed the cat]
  remind me at seven forty-five in the morning to go: [03-02T07:45, go]
  remind me at six oh five pm to go: [03-01T18:05, go]
  remind me at 07:00 to go: [03-02T07:00, go]
  remind me tonight at 12 to sleep: [03-02T00:00, sleep]
  remind me at midnight to sleep: [03-02T00:00, sleep]
  remind me at 12 am to sleep: [03-02T00:00, sleep]
  remind me on Friday at noon to pay the rent: [03-05T12:00, pay the rent]
  remind me on Monday at 9am to go: [03-08T09:00, go]
  remind me next Tuesday at 18:15 to go: [03-09T18:15, go]
  remind me on the 3rd of April at 9 to go: [04-03T09:00, go]
  remind me in two days at 8 pm to go: [03-03T20:00, go]
  Set a reminder for 4 o'clock to water the plants: [03-01T16:00, water the plants]
  set a reminder for nine to lock up: [03-01T21:00, lock up]
  set a reminder to stretch in 5 minutes: [03-01T13:05, stretch]
  remind me in ten minutes: [03-01T13:10, It is time]
  "remind me in a minute to say {{ 1 + 1 }} {x}": [03-01T13:01, "say {{ 1 + 1 }} {x}"]
  set an alarm for 6:30 tomorrow morning: [03-02T06:30, It is time]
  wake me up at 7 am: [03-02T07:00, It is time]
  wake me in twenty minutes: [03-01T13:20, It is time]
  Don't let me forget to feed the dog at 6 pm: [03-01T18:00, feed the dog]
  帮我设个明天早上六点半的闹钟: [03-02T06:30, 时间到了]
  十分钟后提醒我关火: [03-01T13:10, 关火]
  提醒我半个小时以后收衣服: [03-01T13:30, 收衣服]
  过五分钟叫我: [03-01T13:05, 时间到了]
  明天早上七点二十提醒我给妈妈打电话: [03-02T07:20, 给妈妈打电话]
  请在晚上 8 点半提醒我吃药，谢谢: [03-01T20:30, 吃药]
  明天提醒我下午一点开会: [03-02T13:00, 开会]
  今晚十二点提醒我睡觉: [03-02T00:00, 睡觉]
  下周三中午一点零五分提醒我交作业: [03-10T13:05, 交作业]
  周五三点一刻提醒我接孩子: [03-05T15:15, 接孩子]
  4月3号上午9：30提醒我交房租: [04-03T09:30, 交房租]
  六点提醒我八点有电影: [03-01T18:00, 八点有电影]
  兩個小時後提醒我關燈: [03-01T15:00, 關燈]
  一分钟后提醒我把牛奶加到购物清单: [03-01T13:01, 把牛奶加到购物清单]
repeating:  # cron or seconds
  remind me every day at 8 to take my pills: 0 8 * * *
  remind me to walk the dog every evening at six thirty: 30 18 * * *
  remind me every Monday and Thursday at 7 pm to run: 0 19 * * 1,4
  remind me on weekdays at 6:45 am to get up: 45 6 * * 1,2,3,4,5
  remind me on Sundays at noon to ring home: 0 12 * * 7
  remind me every Sunday at midnight to sleep: 0 0 * * 1
  remind me on the 1st of every month at 9 to pay: 0 9 1 * *
  remind me every two hours to drink: 7200
  每天早上八点提醒我吃药: 0 8 * * *
  每周一三五晚上七点提醒我跑步: 0 19 * * 1,3,5
  每周二八点提醒我倒垃圾: 0 8 * * 2
  周一到周五七点半叫我起床: 30 7 * * 1,2,3,4,5
  每月15号九点提醒我还款: 0 9 15 * *
  每隔半小时提醒我喝水: 1800
left alone:
  - remind me to buy milk when I get home
  - remind me what I said at seven
  - remind me to pay two days before Friday at nine
  - remind me to ring tomorrow about the car at nine
  - remind me every other Monday at nine to run
  - remind me at 25 to go
  - remind me at seven tomorrow on Friday at eight to go
  - remind me at seven to go and remind me at eight to come back
  - remind me on February 30 at nine to go
  - remind me to set the oven at 200
  - don't remind me at seven to call mum
  - remind Ben at seven to go
  - set a timer for 5-10 minutes
  - set a timer for 0 minutes
  - set a timer for 99999999999999999999999 weeks
  - set a timer for ten minutes and turn off the light
  - add 5 minutes to the timer
  - add five minutes on my pasta timer
  - set the alarm for 10 pm
  - wake me when the post comes
  - 加五分钟到计时器
  - 不要七点提醒我起床
  - 叫我小明
  - 到家的时候提醒我浇花
  - 提醒我八点之前交作业
  - 提醒我把一点盐放进去
  - 提醒我三号楼八点开会
  - 十分钟后关灯
