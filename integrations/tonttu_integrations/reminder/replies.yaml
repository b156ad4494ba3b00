en:
  day: "{count} day"
  days: "{count} days"
  hour: "{count} hour"
  hours: "{count} hours"
  minute: "{count} minute"
  minutes: "{count} minutes"
  second: "{count} second"
  seconds: "{count} seconds"
  yesterday: yesterday
  today: today
  tomorrow: tomorrow
  on_date: "on {weekday}, {at:%B} {at.day}"
  moment: "{day} at {at:%H:%M}"
  daily: every day
  weekly: "every {days}"
  interval: "every {length}, next {first}"
  repeating: "repeatedly, next {first}"
  timer: "the {name} timer"
  reminder: '"{text}" {when}'
  untitled: It is time
  title: Reminder
  title_for: "For {name}"
  timer_due: "{timer} is done."
  reminder_due: "Reminder: {text}."
  late: "{message} It was due {when}."
  missed: 'I did not run "{task}". It was due {when}, and it is too late now.'
  cut_off: '"{task}" was interrupted, and may not have finished.'
  failed: '"{task}" did not work. {cause}'
  awaits_approval: '"{task}" waits for approval.'
  answered: 'About "{task}": {answer}'
  timer_set: "Timer set for {length}."
  named_timer_set: "{name} timer set for {length}."
  reminder_set: "I will remind you {when}: {text}."
  in: "in {length}"
  how_long: For how long?
  when: When shall I remind you?
  what_time: At what time?
  passed: That time has passed.
  left: "{timer} has {length} left."
  listed: "You have {items}."
  cancelled: "Cancelled {what}."
  cancelled_many: "Cancelled all {count}."
  which_of_many: "There are {count} of those. Which one?"
  no_timer: No timer is running.
  no_reminder: You have no reminders.
  no_such_timer: No such timer is running.
  no_such_reminder: You have no such reminder.

zh-CN:
  day: "{count}天"
  days: "{count}天"
  hour: "{count}小时"
  hours: "{count}小时"
  minute: "{count}分钟"
  minutes: "{count}分钟"
  second: "{count}秒"
  seconds: "{count}秒"
  yesterday: 昨天
  today: 今天
  tomorrow: 明天
  on_date: "{at.month}月{at.day}日{weekday}"
  moment: "{day}{at.hour}点{at:%M}分"
  daily: 每天
  weekly: "每个{days}"
  interval: "每隔{length}（下次是{first}）"
  repeating: "定期（下次是{first}）"
  timer: "{name}的计时器"
  reminder: "{when}的“{text}”"
  untitled: 时间到了
  title: 提醒
  title_for: "给{name}"
  timer_due: "{timer}时间到了。"
  reminder_due: "提醒你：{text}。"
  late: "{message}原定时间是{when}。"
  missed: "我没有执行“{task}”。原定时间是{when}，现在已经太晚了。"
  cut_off: "“{task}”被打断了，可能没有完成。"
  failed: "“{task}”没有成功。{cause}"
  awaits_approval: "“{task}”正在等待批准。"
  answered: "关于“{task}”：{answer}"
  timer_set: "好的，计时{length}。"
  named_timer_set: "好的，{name}计时{length}。"
  reminder_set: "好的，{when}提醒你：{text}。"
  in: "{length}后"
  how_long: 计时多久？
  when: 什么时候提醒你？
  what_time: 几点？
  passed: 那个时间已经过了。
  left: "{timer}还剩{length}。"
  listed: "你有{items}。"
  cancelled: "已取消{what}。"
  cancelled_many: "{count}个都取消了。"
  which_of_many: "一共有{count}个。是哪一个？"
  no_timer: 现在没有计时器。
  no_reminder: 你没有提醒。
  no_such_timer: 没有这个计时器。
  no_such_reminder: 没有这个提醒。
