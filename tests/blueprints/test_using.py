"""`use_blueprint` in a running hub."""

import textwrap

import pytest

GREETER = """
    blueprint:
      name: Greeter
      domain: automation
      input:
        when: {selector: {trigger: }}
        more:
          name: A section
          input:
            word: {default: hello, selector: {text: }}
            then: {default: [], selector: {action: }}
    variables: {word: !input word}
    trigger: !input when
    action:
      - {event: said, event_data: {word: "{{ word }}"}}
      - sequence: !input then
"""
FILES = {"blueprints/automation/me/greeter.yaml": GREETER}
WHEN = "when: [{trigger: event, event_type: go}]"


def rule(inputs, path="me/greeter.yaml"):
    return f"""
        automation:
          - alias: A
            use_blueprint:
              path: {path}
              input: {inputs}
    """


async def test_inputs_defaults_and_sections_are_filled_in(start_hub):
    hub = await start_hub(rule(f"{{{WHEN}, then: [{{event: said}}]}}"), FILES)
    said = hub.record_events("said")
    await hub.fire("go")
    assert [one.data for one in said] == [{"word": "hello"}, {}]


async def test_a_changed_blueprint_reloads_its_rules(start_hub):
    hub = await start_hub(rule(f"{{{WHEN}}}"), FILES)
    said = hub.record_events("said")
    hub.write(next(iter(FILES)), "\ufeff" + textwrap.dedent(GREETER).replace("hello", "你好"))
    assert await hub.reload() == []
    await hub.fire("go")
    assert [one.data for one in said] == [{"word": "你好"}]


async def test_a_script_from_a_blueprint_responds(start_hub):
    blueprint = """
        blueprint: {name: Times, domain: script, input: {factor: }}
        variables: {factor: !input factor}
        sequence:
          - variables: {result: {value: "{{ factor * x }}"}}
          - {stop: done, response_variable: result}
    """
    hub = await start_hub(
        "script: {triple: {use_blueprint: {path: times.yaml, input: {factor: 3}}}}",
        {"blueprints/script/times.yaml": blueprint},
    )
    assert await hub.call("script.triple", {"x": 5}) == {"value": 15}


@pytest.mark.parametrize(
    ("yaml", "line", "words"),
    [
        (rule("{}"), 3, "needs a value for: when"),
        (rule(f"{{{WHEN}, wrod: x}}"), 5, "Did you mean 'word'?"),
        (rule("{when: [{trigger: evnt}]}"), 5, "no trigger 'evnt'"),
        (rule("{}", "me/greter.yaml"), 4, "Did you mean 'me/greeter.yaml'?"),
        (rule("{}", "../../secrets.yaml"), 4, "inside the blueprints' folder"),
    ],
)
async def test_a_mistake_is_named_in_the_users_own_file(start_hub, yaml, line, words):
    [problem] = (await start_hub(yaml, FILES, expect_problems=True)).problems
    assert problem.startswith(f"configuration.yaml:{line}: ")
    assert words in problem


async def test_a_blueprint_cannot_read_secrets(start_hub):
    files = {name: text.replace("hello", "!secret pin") for name, text in FILES.items()}
    files["secrets.yaml"] = "pin: '4711'"
    hub = await start_hub(rule(f"{{{WHEN}}}"), files, expect_problems=True)
    assert any("may use !input, but not !secret" in one for one in hub.problems)
    assert hub.state("automation.a") == "unavailable"


async def test_a_step_of_a_missing_integration_loads_and_says_so(start_hub):
    step = "{device_id: abc, domain: mobile_app, type: notify, message: Hi}"
    hub = await start_hub(rule(f"{{{WHEN}, then: [{step}]}}"), FILES)
    await hub.fire("go")
    assert "There is no action mobile_app.notify" in hub.notices[0]


@pytest.mark.parametrize("nothing", ["[]", "{}"])
async def test_an_optional_entity_may_be_left_empty(start_hub, nothing):
    when = f"[{{trigger: event, event_type: go}}, {{trigger: state, entity_id: {nothing}}}]"
    then = f"[{{action: light.turn_on, target: {{entity_id: {nothing}}}}}, {{event: done}}]"
    hub = await start_hub(rule(f"{{when: {when}, then: {then}}}"), FILES)
    done = hub.record_events("done")
    await hub.fire("go")
    assert len(done) == 1
