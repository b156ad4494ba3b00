not_from_to:
  yaml: |
    automation:
      trigger: {platform: state, entity_id: "sensor.$, sensor.$_b", not_from: [unknown, unavailable], not_to: b}
      action: {event: $_seen, event_data: {to: "{{ trigger.to_state.state }}", at: "{{ [trigger.id, trigger.idx, trigger.platform, trigger.for, trigger.attribute, trigger.alias, trigger.description] }}"}}
  steps: [[set, sensor.$, unknown], [set, sensor.$, a], [set, sensor.$, b], [set, sensor.$, c], [set, sensor.$, c, {x: 1}], [set, sensor.$_b, d]]
from_only_for:
  yaml: |
    automation:
      triggers: {trigger: state, entity_id: sensor.$, from: a, for: {seconds: "{{ 1 if trigger.to_state.state == 'b' else 9 }}"}}
      actions: {event: $_seen, event_data: {to: "{{ trigger.to_state.state }}", for: "{{ trigger.for }}"}}
  steps: [[set, sensor.$, a], [set, sensor.$, b], [set, sensor.$, c], [sleep, 1], [set, sensor.$, a], [set, sensor.$, b], [set, sensor.$, a], [sleep, 1.2]]
attribute_types:
  yaml: |
    automation:
      mode: queued
      triggers:
        - {trigger: state, entity_id: sensor.$, attribute: n, to: 1, id: number}
        - {trigger: state, entity_id: sensor.$, attribute: n, to: "1", id: text}
        - {trigger: state, entity_id: sensor.$, attribute: n, from: [true, x], id: listed}
        - {trigger: state, entity_id: sensor.$, attribute: m, id: any}
      actions: {event: $_seen, event_data: {id: "{{ trigger.id }}"}}
  steps: [[set, sensor.$, a, {n: 0}], [set, sensor.$, a, {n: "1"}], [set, sensor.$, b, {n: x}], [set, sensor.$, a, {n: 2, m: [1]}], [set, sensor.$, b, {n: 1, m: [1]}], [set, sensor.$, b, {n: 1}]]
numeric_bounds:
  yaml: |
    input_number: {$: {min: 0, max: 99, initial: 10}}
    automation:
      triggers: {trigger: numeric_state, entity_id: sensor.$, above: input_number.$, below: 20}
      actions: {event: $_seen, event_data: {at: "{{ [trigger.to_state.state, trigger.above, trigger.below] }}"}}
  steps: [[set, sensor.$, 10], [set, sensor.$, 11], [set, sensor.$, 20], [set, sensor.$, word], [set, sensor.$, 19], [set, sensor.$, word], [set, sensor.$, 18], [call, input_number.set_value, {entity_id: input_number.$, value: 19}], [set, sensor.$, 17], [call, input_number.set_value, {entity_id: input_number.$, value: 1}], [set, sensor.$, 16]]
numeric_template:
  yaml: |
    automation:
      mode: queued
      trigger_variables: {factor: 2}
      triggers:
        - {trigger: numeric_state, entity_id: sensor.$, value_template: "{{ state.attributes.n * factor }}", above: 10, id: template}
        - {trigger: numeric_state, entity_id: sensor.$, attribute: n, below: 3, id: attribute}
      actions: {event: $_seen, event_data: {id: "{{ trigger.id }}", factor: "{{ factor }}"}}
  steps: [[set, sensor.$, a, {n: 4}], [set, sensor.$, a, {n: 6}], [set, sensor.$, a, {n: 2}], [set, sensor.$, a], [set, sensor.$, a, {n: 1}], [set, sensor.$, unavailable, {n: 7}]]
event_patterns:
  yaml: |
    automation:
      mode: queued
      trigger_variables: {kind: $_b, who: ann}
      triggers:
        - {trigger: event, event_type: [$_a, "{{ kind }}"], event_data: {who: "{{ who }}"}, id: flat}
        - {trigger: event, event_type: $_a, event_data: {deep: {n: 1}}, id: deep}
        - {trigger: event, event_type: $_a, event_data: {list: [1, 2]}, id: list}
        - {trigger: event, event_type: $_a, event_data: {flag: on}, id: flag}
        - {trigger: event, event_type: $_a, context: {user_id: [nobody]}, id: context}
      actions: {event: $_seen, event_data: {id: "{{ trigger.id }}", type: "{{ trigger.event.event_type }}"}}
  steps: [[fire, $_b, {who: ann, more: 1}], [fire, $_a, {who: bo}], [fire, $_a, {deep: {n: 1, m: 2}}], [fire, $_a, {deep: 1}], [fire, $_a, {list: [1, 2]}], [fire, $_a, {list: [1]}], [fire, $_a, {flag: true}], [fire, $_a, {flag: "on"}]]
state_changed_event:
  yaml: |
    automation:
      triggers: {trigger: event, event_type: state_changed, event_data: {entity_id: sensor.$}}
      actions: {event: $_seen, event_data: {old: "{{ trigger.event.data.old_state is none }}", new: "{{ trigger.event.data.new_state.state }}"}}
  steps: [[set, sensor.$, a], [set, sensor.$, b]]
call_service_event:
  yaml: |
    input_boolean: {$: }
    automation:
      triggers: {trigger: event, event_type: call_service, event_data: {domain: input_boolean, service_data: {entity_id: input_boolean.$}}}
      actions: {event: $_seen, event_data: {service: "{{ trigger.event.data.service }}"}}
  steps: [[call, input_boolean.toggle, {entity_id: input_boolean.$}]]
enabled_and_nested:
  yaml: |
    automation:
      mode: queued
      trigger_variables: {wanted: false}
      variables: {a: automation, b: "{{ a }} {{ c | default('-') }}"}
      triggers:
        - {trigger: event, event_type: $, enabled: false}
        - {trigger: event, event_type: $, enabled: "{{ wanted }}"}
        - triggers:
            - {trigger: event, event_type: $, alias: Third, variables: {a: trigger, c: "{{ trigger.idx }}"}}
            - {trigger: event, event_type: $_b}
      actions: {event: $_seen, event_data: {at: "{{ [trigger.id, trigger.alias, a, b] }}"}}
  steps: [[fire, $], [fire, $_b]]
template_for:
  yaml: |
    automation:
      triggers: {trigger: template, value_template: "{{ states('sensor.$') }}", for: "{{ 1 }}"}
      actions: {event: $_seen, event_data: {at: "{{ [trigger.entity_id, trigger.to_state.state, trigger.for.seconds] }}"}}
  steps: [[set, sensor.$, "yes"], [set, sensor.$, "no"], [sleep, 1], [set, sensor.$, "2"], [set, sensor.$, "2", {x: 1}], [sleep, 1], [set, sensor.$, "on"], [sleep, 1.2]]
template_errors:
  yaml: |
    automation:
      triggers: {trigger: template, value_template: "{{ states('sensor.$') | float > 5 }}"}
      actions: {event: $_seen, event_data: {to: "{{ trigger.to_state.state }}"}}
  steps: [[set, sensor.$, 6], [set, sensor.$, 1], [set, sensor.$, word], [set, sensor.$, 7], [set, sensor.$, word], [set, sensor.$, 8]]
switched_off_in_a_hold:
  yaml: |
    automation:
      alias: $
      triggers: {trigger: state, entity_id: sensor.$, to: a, for: 1}
      actions: {event: $_seen}
  steps: [[set, sensor.$, a], [call, automation.turn_off, {entity_id: automation.$}], [call, automation.turn_on, {entity_id: automation.$}], [sleep, 1], [set, sensor.$, b], [set, sensor.$, a], [sleep, 1.2]]
notifications:
  yaml: |
    automation:
      triggers: {trigger: persistent_notification, notification_id: $, update_type: [added, removed]}
      actions: {event: $_seen, event_data: {at: "{{ [trigger.update_type, trigger.notification.message] }}"}}
  steps: [[call, persistent_notification.create, {notification_id: $, message: one}], [call, persistent_notification.create, {notification_id: $, message: two}], [call, persistent_notification.dismiss, {notification_id: $}]]
who_did_it:
  yaml: |
    input_boolean: {$: }
    automation:
      - triggers: {trigger: event, event_type: $}
        actions: {action: input_boolean.toggle, entity_id: input_boolean.$}
      - alias: $
        triggers: {trigger: state, entity_id: input_boolean.$}
        actions: {event: $_seen, event_data: {at: "{{ [trigger.to_state.context.user_id is none, trigger.to_state.context.parent_id is none, context.parent_id == trigger.to_state.context.id, this.entity_id, this.attributes.current, this.attributes.last_triggered is none] }}"}}
  steps: [[call, input_boolean.toggle, {entity_id: input_boolean.$}], [fire, $]]
by_hand:
  yaml: |
    automation:
      - alias: $
        initial_state: false
        triggers: []
        variables: {n: 1}
        conditions: "{{ n > 1 }}"
        actions: {event: $_seen, event_data: {at: "{{ [n, trigger.platform, trigger.id is defined] }}"}}
      - triggers: {trigger: event, event_type: automation_triggered, event_data: {entity_id: automation.$}}
        actions: {event: $_seen, event_data: {name: "{{ trigger.event.data.name }}"}}
        conditions: "{{ is_state('sensor.$', 'on') }}"
  steps: [[get, automation.$], [call, automation.trigger, {entity_id: automation.$}], [call, automation.trigger, {entity_id: automation.$, skip_condition: false}], [call, automation.trigger, {entity_id: automation.$, skip_condition: false, variables: {n: 2}}], [call, automation.toggle, {entity_id: automation.$}], [get, automation.$, mode, current, last_triggered]]
