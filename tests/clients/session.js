// One session of home-assistant-js-websocket, unmodified: node session.js URL TOKEN
// It prints "restart" when the hub should be restarted, and "done" at the end.
import assert from "node:assert/strict";
import * as ha from "home-assistant-js-websocket";
import WebSocket from "ws";

const frames = [];
globalThis.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    this.on("message", (data) => frames.push(JSON.parse(data)));
  }
};

const [url, token] = process.argv.slice(2);
const connect = (token) => ha.createConnection({ auth: ha.createLongLivedTokenAuth(url, token) });

async function until(condition) {
  const deadline = Date.now() + 60_000;
  while (!condition()) {
    assert(Date.now() < deadline, `never true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

await assert.rejects(connect("wrong"), (error) => error === ha.ERR_INVALID_AUTH);
const connection = await connect(token);
const call = (action, data, target, respond) =>
  ha.callService(connection, ...action.split("."), data, target, respond);

await connection.ping();
const user = await ha.getUser(connection);
assert.deepEqual([user.name, user.is_owner, user.is_admin], ["Mia", true, true]);

let entities, config, services;
ha.subscribeEntities(connection, (latest) => (entities = latest));
ha.subscribeConfig(connection, (latest) => (config = latest));
ha.subscribeServices(connection, (latest) => (services = latest));
await until(() => entities?.["input_boolean.lamp"] && config && services);
assert.deepEqual([config.location_name, config.state], ["我的家", ha.STATE_RUNNING]);
assert(services.input_number.set_value.fields.value.required);

// The store is built from differences, and must come to say what the hub says.
async function assertStoreIsWhole() {
  const essence = ({ entity_id, state, attributes, context, last_changed }) => {
    const second = Math.round(Date.parse(last_changed) / 1000);
    return { entity_id, state, attributes, context, second };
  };
  const states = (await ha.getStates(connection)).filter(
    (one) => !/^(sun|sensor)\./.test(one.entity_id),
  );
  for (const state of states) {
    const [ours, theirs] = [entities[state.entity_id], state].map(essence);
    assert(Math.abs(ours.second - theirs.second) <= 1);
    assert.deepEqual({ ...ours, second: 0 }, { ...theirs, second: 0 });
  }
}

const { context } = await call("input_boolean.turn_on", {}, { area_id: "study" });
await until(() => entities["input_boolean.lamp"].state === "on");
assert.deepEqual(entities["input_boolean.lamp"].context, context);
await call("timer.start", { duration: 600 }, { entity_id: "timer.tea" });
await until(() => entities["timer.tea"].attributes.finishes_at);
await call("timer.cancel", {}, { entity_id: "timer.tea" });
await until(() => !("finishes_at" in entities["timer.tea"].attributes));
await assertStoreIsWhole();

assert.deepEqual((await call("script.add", { a: 2 }, undefined, true)).response, { sum: 3 });
await assert.rejects(call("input_boolean.turn_of"), { code: "not_found" });

const ticks = [];
const unsubscribe = await connection.subscribeEvents((event) => ticks.push(event.data.n), "tick");
await call("script.ticks");
await until(() => ticks.length === 3);
assert(
  frames.some((frame) => Array.isArray(frame) && frame.length > 1),
  "no frame was coalesced",
);
await unsubscribe();
await call("script.ticks");
await connection.ping();
assert.deepEqual(ticks, [1, 2, 3]);

const fired = [];
const trigger = { trigger: "state", entity_id: "input_number.level" };
await connection.subscribeMessage((event) => fired.push(event.variables.trigger.to_state.state), {
  type: "subscribe_trigger",
  trigger,
});

// It reconnects and subscribes again by itself.
const reconnected = new Promise((resolve) => connection.addEventListener("ready", resolve));
console.log("restart");
await reconnected;
await until(() => entities["counter.added_meanwhile"]);
await connection.ping();
await call("input_number.set_value", { value: 7 }, { entity_id: "input_number.level" });
await until(() => entities["input_number.level"].state === "7.0" && fired.includes("7.0"));
await assertStoreIsWhole();

connection.close();
console.log("done");
process.exit(0); // the library's own timers would keep it for some seconds
