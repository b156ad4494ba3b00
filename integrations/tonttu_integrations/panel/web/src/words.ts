/** The panel's own words. English is the key, and what stands in for a missing translation. */

const CHINESE: Record<string, string> = {
  Accept: "添加",
  Approve: "批准",
  "Ask, or give a command": "提问或下达指令",
  "Attach a file": "添加附件",
  Automations: "自动化",
  Brightness: "亮度",
  Chat: "对话",
  Close: "关闭",
  Conversations: "对话记录",
  Delete: "删除",
  "Delete this conversation?": "删除这段对话？",
  Dismiss: "知道了",
  Elsewhere: "其他",
  "Found on the network": "在网络中发现",
  Ignore: "忽略",
  Lock: "上锁",
  "New conversation": "新对话",
  "No devices yet.": "还没有设备。",
  Notices: "通知",
  Open: "打开",
  Press: "按下",
  Reasoning: "思考过程",
  Refuse: "拒绝",
  "Reload settings": "重新加载设置",
  Run: "运行",
  Send: "发送",
  "Settings and diagnostics": "设置与诊断",
  "Sign out": "退出登录",
  Stop: "停止",
  "The connection was lost.": "连接已断开。",
  "Trying to reach the hub…": "正在连接主机…",
  Unlock: "开锁",
  "Waiting for approval": "等待批准",
  active: "运行中",
  "above horizon": "白天",
  "below horizon": "夜间",
  clear: "无",
  closed: "已关闭",
  closing: "正在关闭",
  detected: "有",
  dry: "干燥",
  home: "在家",
  idle: "空闲",
  locked: "已上锁",
  "not home": "不在家",
  off: "关",
  on: "开",
  open: "已打开",
  opening: "正在打开",
  paused: "已暂停",
  playing: "播放中",
  unavailable: "不可用",
  unknown: "未知",
  unlocked: "已开锁",
  wet: "有水",
};

let translations = new Map<string, string>();

export function setLanguage(language: string): void {
  document.documentElement.lang = language;
  translations = new Map(language.startsWith("zh") ? Object.entries(CHINESE) : []);
}

export function say(english: string): string {
  return translations.get(english) ?? english;
}
