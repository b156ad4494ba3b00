name: Dropdowns
description: Choices among options, which people and rules can make.
instances: keyed
always: true
status: false
steady: true
