name: Calendars
description: Offers the calendars' events to triggers and to the REST API.
always: true
status: false
steady: true
provides: [Calendars]
