name: Tags
description: Remembers when each NFC tag was last scanned.
always: true
status: false
steady: true
