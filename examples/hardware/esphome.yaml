# The device of esphome.json: an ESP32 with a relay, a DS18B20 probe, a stop button
# and the relay contact of a smoke alarm. The pins are examples.
esphome:
  name: hot-plate

esp32:
  board: esp32dev

logger:
  level: WARN

wifi:
  ssid: !secret wifi_ssid
  password: !secret wifi_password
  power_save_mode: none

globals:
  # The longest that one command keeps the relay on, and when the present one ends.
  - id: timer_ms
    type: int32_t
    initial_value: "800"
  - id: until_ms
    type: uint32_t
    initial_value: "0"

mqtt:
  broker: !secret hub_address
  username: hot-plate
  password: !secret hot_plate_password
  topic_prefix: hot-plate
  discovery: false
  keepalive: 5s
  on_message:
    # The payload is a time on this device's clock, so a command that comes late does nothing.
    - topic: hot-plate/heat
      then:
        - lambda: |-
            auto until = parse_number<uint32_t>(x);
            int32_t left = until.has_value() ? (int32_t) (*until - millis()) : 0;
            if (left > 0 && left <= 2 * id(timer_ms) && !id(stop_button).state && !id(smoke_alarm).state) {
              id(until_ms) = millis() + std::min(left, id(timer_ms));
              id(heater).turn_on();
            } else {
              id(heater).turn_off();
            }
        - script.execute: report

switch:
  # It has no name, so ESPHome gives it no command topic of its own.
  - platform: gpio
    id: heater
    pin: GPIO26
    restore_mode: ALWAYS_OFF

binary_sensor:
  # Both contacts are closed to ground at rest, so a cut wire reads as an alarm.
  - platform: gpio
    id: stop_button
    pin: {number: GPIO32, mode: INPUT_PULLUP}
    on_press:
      - switch.turn_off: heater
      - script.execute: report
  - platform: gpio
    id: smoke_alarm
    pin: {number: GPIO33, mode: INPUT_PULLUP}
    on_press:
      - switch.turn_off: heater
      - script.execute: report

one_wire:
  - platform: gpio
    pin: GPIO27

sensor:
  - platform: dallas_temp
    name: probe
    state_topic: hot-plate/probe
    retain: false
    resolution: 11
    accuracy_decimals: 2
    update_interval: 1s

interval:
  - interval: 50ms
    then:
      - lambda: |-
          if (id(heater).state && (int32_t) (id(until_ms) - millis()) <= 0) id(heater).turn_off();
  - interval: 500ms
    then:
      - script.execute: report

script:
  - id: report
    then:
      - mqtt.publish_json:
          topic: hot-plate/report
          payload: |-
            root["ms"] = millis();
            root["relay"] = id(heater).state;
            root["timerMs"] = id(timer_ms);
            root["powersUpOff"] = id(heater).restore_mode == switch_::SWITCH_ALWAYS_OFF;
            root["stop"] = id(stop_button).state;
            root["smoke"] = id(smoke_alarm).state;
