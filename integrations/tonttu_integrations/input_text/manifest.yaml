name: Texts
description: Lines of text that people and rules can set.
instances: keyed
always: true
status: false
steady: true
