# A group's state, for each pair of its two members' states. Recorded from Home Assistant 2026.12.
light.g:
  "on": on+on on+off on+unknown on+unavailable
  "off": off+off off+unknown off+unavailable
  "unknown": unknown+unknown unknown+unavailable
  "unavailable": unavailable+unavailable
light.all:
  "on": on+on
  "off": on+off off+off
  "unknown": on+unknown on+unavailable off+unknown off+unavailable unknown+unknown
    unknown+unavailable
  "unavailable": unavailable+unavailable
group.lamps:
  "on": on+on on+off on+unknown on+unavailable
  "off": off+off off+unknown off+unavailable unknown+unknown unknown+unavailable
    unavailable+unavailable
switch.g:
  "on": on+on on+off on+unknown on+unavailable
  "off": off+off off+unknown off+unavailable
  "unknown": unknown+unknown unknown+unavailable
  "unavailable": unavailable+unavailable
binary_sensor.g:
  "on": on+on on+off on+unknown on+unavailable
  "off": off+off off+unknown off+unavailable
  "unknown": unknown+unknown unknown+unavailable
  "unavailable": unavailable+unavailable
fan.g:
  "on": on+on on+off on+unknown on+unavailable
  "off": off+off off+unknown off+unavailable
  "unknown": unknown+unknown unknown+unavailable
  "unavailable": unavailable+unavailable
cover.g:
  "open": open+open open+closed open+unknown open+unavailable
  "opening": open+opening closed+opening opening+opening opening+closing opening+unknown
    opening+unavailable
  "closing": open+closing closed+closing closing+closing closing+unknown closing+unavailable
  "closed": closed+closed closed+unknown closed+unavailable
  "unknown": unknown+unknown unknown+unavailable
  "unavailable": unavailable+unavailable
group.covers:
  "open": open+open open+closed open+opening open+closing open+unknown open+unavailable
  "closed": closed+closed closed+opening closed+closing closed+unknown closed+unavailable
    opening+opening opening+closing opening+unknown opening+unavailable closing+closing
    closing+unknown closing+unavailable unknown+unknown unknown+unavailable unavailable+unavailable
valve.g:
  "open": open+open open+closed open+unknown open+unavailable
  "opening": open+opening closed+opening opening+opening opening+closing opening+unknown
    opening+unavailable
  "closing": open+closing closed+closing closing+closing closing+unknown closing+unavailable
  "closed": closed+closed closed+unknown closed+unavailable
  "unknown": unknown+unknown unknown+unavailable
  "unavailable": unavailable+unavailable
lock.g:
  "locked": locked+locked
  "unlocked": locked+unlocked locked+unknown locked+unavailable unlocked+unlocked unlocked+unknown
    unlocked+unavailable
  "jammed": locked+jammed unlocked+jammed jammed+jammed jammed+locking jammed+unlocking jammed+open
    jammed+opening jammed+unknown jammed+unavailable
  "locking": locked+locking unlocked+locking locking+locking locking+unlocking locking+open
    locking+unknown locking+unavailable
  "unlocking": locked+unlocking unlocked+unlocking unlocking+unlocking unlocking+unknown
    unlocking+unavailable
  "open": locked+open unlocked+open unlocking+open open+open open+unknown open+unavailable
  "opening": locked+opening unlocked+opening locking+opening unlocking+opening open+opening
    opening+opening opening+unknown opening+unavailable
  "unknown": unknown+unknown unknown+unavailable
  "unavailable": unavailable+unavailable
group.locks:
  "locked": locked+locked locked+jammed locked+unknown locked+unavailable jammed+jammed
    jammed+unknown jammed+unavailable unknown+unknown unknown+unavailable unavailable+unavailable
  "unlocked": locked+unlocked locked+locking locked+unlocking locked+open locked+opening
    unlocked+unlocked unlocked+jammed unlocked+locking unlocked+unlocking unlocked+open
    unlocked+opening unlocked+unknown unlocked+unavailable jammed+locking jammed+unlocking
    jammed+open jammed+opening locking+locking locking+unlocking locking+open locking+opening
    locking+unknown locking+unavailable unlocking+unlocking unlocking+open unlocking+opening
    unlocking+unknown unlocking+unavailable open+open open+opening open+unknown open+unavailable
    opening+opening opening+unknown opening+unavailable
media_player.g:
  "on": on+on on+off on+playing on+paused on+idle on+buffering on+unknown on+unavailable off+playing
    off+paused off+idle off+buffering playing+paused playing+idle playing+buffering playing+unknown
    playing+unavailable paused+idle paused+buffering paused+unknown paused+unavailable
    idle+buffering idle+unknown idle+unavailable buffering+unknown buffering+unavailable
  "off": off+off off+unknown off+unavailable
  "playing": playing+playing
  "paused": paused+paused
  "idle": idle+idle
  "buffering": buffering+buffering
  "unknown": unknown+unknown unknown+unavailable
  "unavailable": unavailable+unavailable
group.players:
  "on": on+on on+off on+playing on+paused on+idle on+buffering on+unknown on+unavailable off+playing
    off+paused off+idle playing+playing playing+paused playing+idle playing+buffering
    playing+unknown playing+unavailable paused+paused paused+idle paused+buffering paused+unknown
    paused+unavailable idle+idle idle+buffering idle+unknown idle+unavailable
  "off": off+off off+buffering off+unknown off+unavailable buffering+buffering buffering+unknown
    buffering+unavailable unknown+unknown unknown+unavailable unavailable+unavailable
sensor.g:
  "1.0": 1+1
  "1.75": 1+2.5
  "unknown": 1+x 1+unknown 1+unavailable 2.5+x 2.5+unknown 2.5+unavailable x+x x+unknown
    x+unavailable unknown+unknown unknown+unavailable
  "2.5": 2.5+2.5
  "unavailable": unavailable+unavailable
sensor.max:
  "1.0": 1+1 1+x 1+unknown 1+unavailable
  "2.5": 1+2.5 2.5+2.5 2.5+x 2.5+unknown 2.5+unavailable
  "unknown": x+x x+unknown x+unavailable unknown+unknown unknown+unavailable
  "unavailable": unavailable+unavailable
sensor.sum:
  "2.0": 1+1
  "3.5": 1+2.5
  "1.0": 1+x 1+unknown 1+unavailable
  "5.0": 2.5+2.5
  "2.5": 2.5+x 2.5+unknown 2.5+unavailable
  "unknown": x+x x+unknown x+unavailable unknown+unknown unknown+unavailable
  "unavailable": unavailable+unavailable
