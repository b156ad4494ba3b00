states:
  yaml: |
    input_select: {$: {options: [a, b]}}
    automation:
      triggers: {trigger: state, entity_id: [sensor.$, sensor.$_b]}
      actions:
        - {if: {condition: state, entity_id: [sensor.$, sensor.$_b], state: [a, b]}, then: {event: $_seen, event_data: {is: all}}}
        - {if: {condition: state, entity_id: [sensor.$_b, sensor.$], state: b, match: any}, then: {event: $_seen, event_data: {is: any}}}
        - {if: {condition: state, entity_id: sensor.$, state: input_select.$}, then: {event: $_seen, event_data: {is: helper}}}
        - {if: {condition: state, entity_id: sensor.$, attribute: n, state: 1}, then: {event: $_seen, event_data: {is: attribute}}}
        - {if: {not: {condition: state, entity_id: sensor.$_b, state: c}}, then: {event: $_seen, event_data: {is: not}}, else: {event: $_seen, event_data: {is: else}}}
  steps: [[set, sensor.$, b, {n: "1"}], [set, sensor.$_b, a], [set, sensor.$, a, {n: 1}]]
numbers:
  yaml: |
    automation:
      triggers: {trigger: state, entity_id: [sensor.$, sensor.$_limit]}
      actions:
        - {if: {condition: numeric_state, entity_id: sensor.$, above: sensor.$_limit}, then: {event: $_seen, event_data: {is: above}}}
        - {if: {not: {condition: numeric_state, entity_id: sensor.$, above: 5}}, then: {event: $_seen, event_data: {is: not}}}
        - {if: {condition: numeric_state, entity_id: sensor.$, value_template: "{{ state.state | length }}", below: 2}, then: {event: $_seen, event_data: {is: short}}}
  steps: [[set, sensor.$, 5], [set, sensor.$_limit, 4.5], [set, sensor.$, word], [set, sensor.$, unavailable], [set, sensor.$_limit, unknown], [set, sensor.$, 66]]
truth:
  yaml: |
    automation:
      triggers: {trigger: event, event_type: $}
      conditions: ["{{ trigger.event.data.v }}"]
      actions: {event: $_seen}
  steps: [[fire, $, {v: "TRUE"}], [fire, $, {v: 1}], [fire, $, {v: "on"}], [fire, $, {v: " true "}], [fire, $]]
disabled:
  yaml: |
    script:
      $:
        sequence:
          - {if: [{condition: template, value_template: "{{ false }}", enabled: false}], then: {event: $_seen, event_data: {is: alone}}}
          - {if: {or: [{condition: template, value_template: "{{ true }}", enabled: false}]}, then: {event: $_seen, event_data: {is: or}}}
          - {if: {not: [{condition: template, value_template: "{{ true }}", enabled: false}]}, then: {event: $_seen, event_data: {is: not}}}
          - {if: {or: ["{{ 1 / 0 }}", "{{ true }}"]}, then: {event: $_seen, event_data: {is: despite}}}
          - {if: {condition: ["{{ true }}", {and: []}]}, then: {event: $_seen, event_data: {is: list}}}
          - {condition: template, value_template: "{{ false }}", enabled: "{{ false }}"}
          - {event: $_seen, event_data: {is: end}}
          - or: ["{{ false }}"]
          - {event: $_seen, event_data: {is: beyond}}
  steps: [[call, script.$]]
whole_days:
  yaml: |
    input_datetime: {$: {has_time: true, initial: "00:00"}}
    script:
      $:
        sequence:
          - {if: {condition: time, after: input_datetime.$, weekday: [mon, tue, wed, thu, fri, sat, sun]}, then: {event: $_seen, event_data: {is: after}}}
          - {if: {condition: time, after: "05:00", before: "05:00"}, then: {event: $_seen, event_data: {is: equal}}}
          - {if: {condition: time, before: "00:00"}, then: {event: $_seen, event_data: {is: midnight}}}
          - {if: {condition: time, after: sensor.$}, then: {event: $_seen, event_data: {is: missing}}}
          - {if: {condition: trigger, id: a}, then: {event: $_seen, event_data: {is: trigger}}}
  steps: [[call, script.$]]
