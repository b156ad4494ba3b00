name: Local calendar
description: Calendars that the hub keeps, with recurring events.
instances: keyed
status: false
