stopping:
  yaml: |
    script:
      $_inner:
        sequence:
          - repeat: {count: 3, sequence: {if: "{{ repeat.index == 2 }}", then: [{if: "{{ fail }}", then: {stop: bad, error: true}}, {variables: {out: {n: "{{ repeat.index }}"}}}, {stop: good, response_variable: out}]}}
          - {event: $_seen, event_data: {is: beyond}}
      $:
        sequence:
          - {action: script.$_inner, data: {fail: "{{ fail }}"}, response_variable: got}
          - {event: $_seen, event_data: {got: "{{ got }}"}}
  steps: [[call, script.$, {fail: false}], [call, script.$, {fail: true}], [ask, script.$_inner, {fail: true}], [ask, script.$, {fail: false}]]
failing_callee:
  yaml: |
    input_number: {$: {min: 0, max: 5}}
    script:
      $_inner: {sequence: {action: input_number.set_value, target: {entity_id: input_number.$}, data: {value: "{{ v }}"}}}
      $:
        sequence:
          - {action: script.turn_on, entity_id: script.$_inner, data: {variables: {v: "{{ v }}"}}}
          - {event: $_seen, event_data: {is: started}}
          - {action: script.$_inner, data: {v: "{{ v }}"}, continue_on_error: true}
          - {event: $_seen, event_data: {is: continued}}
          - {action: script.$_inner, data: {v: "{{ v }}"}}
          - {event: $_seen, event_data: {is: end}}
  steps: [[call, script.$, {v: 1}], [call, script.$, {v: 9}], [call, script.$, {v: word}]]
error_in_a_block:
  yaml: |
    input_select: {$: {options: [a]}}
    script:
      $:
        sequence:
          - continue_on_error: true
            sequence: [{action: input_select.select_option, data: {entity_id: input_select.$, option: z}}, {event: $_seen, event_data: {is: inside}}]
          - {event: $_seen, event_data: {is: after, bad: "{{ 1 / 0 }}"}}
          - {variables: {x: "{{ 1 / 0 }}"}, continue_on_error: true}
          - {event: $_seen, event_data: {is: end}}
  steps: [[call, script.$]]
conditions_in_blocks:
  yaml: |
    script:
      $:
        sequence:
          - repeat: {for_each: [a, b, c], sequence: [{condition: "{{ repeat.item != 'b' }}"}, {event: $_seen, event_data: {item: "{{ repeat }}"}}]}
          - sequence: [{condition: "{{ false }}"}, {event: $_seen, event_data: {is: never}}]
          - parallel: [{condition: "{{ false }}"}, {event: $_seen, event_data: {is: branch}}]
          - {event: $_seen, event_data: {repeat: "{{ repeat is defined }}"}}
  steps: [[call, script.$]]
nested_loops:
  yaml: |
    script:
      $:
        sequence:
          - variables: {log: []}
          - repeat:
              count: "{{ n }}"
              sequence:
                - repeat: {for_each: [{k: "{{ repeat.index }}"}, {k: x}], sequence: {variables: {log: "{{ log + [[repeat.item.k, repeat.last]] }}"}}}
                - variables: {log: "{{ log + [repeat.index] }}"}
          - repeat: {until: "{{ repeat.index >= 2 }}", sequence: {variables: {log: "{{ log + [repeat] }}"}}}
          - repeat: {until: "{{ 1 / 0 }}", sequence: {variables: {log: "{{ log + ['once'] }}"}}}
          - {event: $_seen, event_data: {log: "{{ log }}"}}
  steps: [[call, script.$, {n: 2}], [call, script.$, {n: 0}], [call, script.$, {n: -1}], [call, script.$, {n: 1.9}], [call, script.$, {n: word}]]
parallel_scopes:
  yaml: |
    script:
      $:
        sequence:
          - variables: {a: 0}
          - wait_template: "{{ true }}"
          - parallel:
              - sequence: [{wait_template: "{{ false }}", timeout: 0.45}, {variables: {a: 1, b: "{{ wait.completed }}"}}]
              - sequence: [{delay: 0.75}, {event: $_seen, event_data: {at: "{{ [a, wait.completed] }}"}}, {stop: here}]
              - sequence: [{delay: 1.05}, {event: $_seen, event_data: {at: "{{ [a, b] }}"}}]
              - {sequence: {event: $_seen, event_data: {is: disabled}}, enabled: false}
          - {event: $_seen, event_data: {is: beyond}}
  steps: [[call, script.turn_on, {entity_id: script.$}], [sleep, 1.5], [get, script.$]]
waits:
  yaml: |
    script:
      $:
        sequence:
          - {wait_for_trigger: {trigger: event, event_type: $}, timeout: 0}
          - {event: $_seen, event_data: {wait: "{{ wait }}"}}
          - {wait_template: "{{ true }}", timeout: 5}
          - {event: $_seen, event_data: {wait: "{{ wait }}"}}
          - wait_for_trigger: [{trigger: event, event_type: $_never}, {trigger: event, event_type: $, event_data: {n: "{{ n }}"}, variables: {m: "{{ trigger.event.data.n + 1 }}"}}]
          - {event: $_seen, event_data: {at: "{{ [wait.remaining, wait.completed, wait.trigger.idx, m] }}"}}
          - {wait_template: "{{ is_state('sensor.$', 'a') }}", timeout: {milliseconds: 800}, continue_on_timeout: false}
          - {event: $_seen, event_data: {is: beyond}}
  steps: [[call, script.turn_on, {entity_id: script.$, variables: {n: 2}}], [fire, $, {n: 1}], [fire, $, {n: 2}], [get, script.$], [sleep, 1], [get, script.$]]
delays:
  yaml: |
    script:
      $:
        mode: parallel
        sequence: [{delay: "{{ d }}"}, {event: $_seen, event_data: {d: "{{ d }}"}}]
  steps: [[call, script.$, {d: "00:00:00.1"}], [call, script.$, {d: {milliseconds: 50}}], [call, script.$, {d: "0.1"}], [call, script.$, {d: -1}], [call, script.$, {d: soon}], [call, script.$, {d: "00:00"}]]
spellings:
  yaml: |
    counter: {$: , $_b: }
    input_text: {$: }
    script:
      $:
        sequence:
          - {service_template: "counter.{{ 'increment' }}", entity_id: "counter.$, counter.$_b"}
          - {service: counter.increment, data_template: {entity_id: "{{ ['counter.$'] }}"}}
          - {action: counter.increment, target: "{{ {'entity_id': 'counter.$'} }}", data: {}, metadata: {}}
          - {action: counter.increment, data: {entity_id: counter.$_b}, target: {entity_id: counter.$}}
          - {action: counter.increment, target: {entity_id: none}}
          - {action: counter.increment, target: {entity_id: []}}
          - {action: counter.increment, target: {entity_id: counter.$_missing}}
          - {action: input_text.set_value, data: "{{ {'entity_id': 'input_text.$', 'value': 7} }}"}
          - {event: $_seen, event_data: {"{{ 'key' }}": "{{ states('counter.$') }}", b: "{{ states('counter.$_b') }}"}, event_data_template: {text: "x{{ states('input_text.$') }}"}}
  steps: [[call, script.$]]
script_modes:
  yaml: |
    script:
      $: {sequence: [{event: $_seen, event_data: {start: "{{ n }}"}}, {delay: 1.05}, {event: $_seen, event_data: {end: "{{ n }}"}}], max_exceeded: silent}
  steps: [[call, script.turn_on, {entity_id: script.$, variables: {n: 1}}], [call, script.$, {n: 2}], [get, script.$, current, mode], [call, script.toggle, {entity_id: script.$}], [get, script.$, current], [call, homeassistant.turn_on, {entity_id: script.$}], [call, script.turn_off, {entity_id: script.$}], [sleep, 1]]
restart_stops_callee:
  yaml: |
    script:
      $: {mode: parallel, sequence: [{delay: 1.05}, {event: $_seen, event_data: {end: "{{ n }}"}}]}
    automation:
      mode: restart
      triggers: {trigger: event, event_type: $}
      actions:
        - {action: script.turn_on, target: {entity_id: script.$}, data: {variables: {n: "free {{ trigger.event.data.n }}"}}}
        - {delay: 0.1}
        - {action: script.$, data: {n: "awaited {{ trigger.event.data.n }}"}}
  steps: [[fire, $, {n: 1}], [fire, $, {n: 2}], [sleep, 1.5]]
callee_turned_off:
  yaml: |
    script:
      $_inner: {sequence: {delay: 9}}
      $: {sequence: [{action: script.$_inner}, {event: $_seen}]}
  steps: [[call, script.turn_on, {entity_id: script.$}], [call, script.turn_off, {entity_id: script.$_inner}], [get, script.$]]
turning_itself_off:
  yaml: |
    automation:
      alias: $
      triggers: {trigger: event, event_type: $}
      actions:
        - {action: automation.turn_off, target: {entity_id: "{{ this.entity_id }}"}, data: {stop_actions: "{{ trigger.event.data.stop }}"}}
        - {delay: 0.05}
        - {event: $_seen}
  steps: [[fire, $, {stop: false}], [call, automation.turn_on, {entity_id: automation.$}], [fire, $, {stop: true}], [get, automation.$, current]]
recursion:
  yaml: |
    script:
      $: {mode: parallel, max: 3, sequence: [{event: $_seen, event_data: {n: "{{ n }}"}}, {action: script.$, data: {n: "{{ n + 1 }}"}}]}
      $_queued: {mode: queued, sequence: [{event: $_seen}, {action: script.$_queued}, {event: $_seen, event_data: {is: after}}]}
  steps: [[call, script.$, {n: 1}], [call, script.$_queued]]
fields_and_defaults:
  yaml: |
    script:
      $:
        fields: {a: {default: field, required: true, selector: {text: }}}
        variables: {b: "{{ a | default('none') }}!", c: [1, {d: "{{ b }}"}], e: yes, f: "007"}
        sequence: {event: $_seen, event_data: {at: "{{ [b, c, e, f, this.state] }}"}}
  steps: [[call, script.$], [call, script.$, {a: x}], [call, script.$, {b: given}], [ask, script.$]]
bad_responses:
  yaml: |
    counter: {$: }
    script:
      $: {sequence: [{variables: {out: "{{ v }}"}}, {stop: "", response_variable: out}]}
      $_none: {sequence: [{action: counter.increment, entity_id: counter.$, response_variable: out}, {event: $_seen}]}
      $_missing: {sequence: {stop: "", response_variable: out}}
  steps: [[ask, script.$, {v: [1]}], [call, script.$, {v: [1]}], [ask, script.$, {v: {a: 1}}], [call, script.$_none], [ask, script.$_missing]]
invalid_items:
  yaml: |
    automation:
      - {alias: $_a, triggers: {trigger: state}, actions: []}
      - {alias: $_b, triggers: [], actions: {delay: soon}}
      - {alias: $_c, triggers: [], actions: [], conditions: "{{ 1 +"}
      - {alias: $_d, triggers: [], actions: []}
  steps: [[get, automation.$_a], [get, automation.$_b], [get, automation.$_c], [get, automation.$_d]]
