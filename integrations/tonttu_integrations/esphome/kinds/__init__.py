"""Which of the hub's entities stands for each kind of ESPHome's."""

import aioesphomeapi as api

from . import controls, light, media, moving, readings, security, thermal
from .remote import Remote

__all__ = ["KINDS", "Remote"]

KINDS: dict[type[api.EntityInfo], type[Remote]] = {
    api.AlarmControlPanelInfo: security.RemoteAlarm,
    api.BinarySensorInfo: readings.RemoteBinarySensor,
    api.ButtonInfo: controls.RemoteButton,
    api.CameraInfo: media.RemoteCamera,
    api.ClimateInfo: thermal.RemoteClimate,
    api.CoverInfo: moving.RemoteCover,
    api.EventInfo: readings.RemoteEvent,
    api.FanInfo: moving.RemoteFan,
    api.LightInfo: light.RemoteLight,
    api.LockInfo: security.RemoteLock,
    api.MediaPlayerInfo: media.RemoteMediaPlayer,
    api.NumberInfo: controls.RemoteNumber,
    api.SelectInfo: controls.RemoteSelect,
    api.SensorInfo: readings.RemoteSensor,
    api.SirenInfo: security.RemoteSiren,
    api.SwitchInfo: controls.RemoteSwitch,
    api.TextInfo: controls.RemoteText,
    api.TextSensorInfo: readings.RemoteTextSensor,
    api.UpdateInfo: controls.RemoteUpdate,
    api.ValveInfo: moving.RemoteValve,
    api.WaterHeaterInfo: thermal.RemoteWaterHeater,
}
