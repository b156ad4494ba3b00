"""Device classes: which there are, what they name an entity, and the units that they take."""

_PRESSURE = "mPa,Pa,hPa,kPa,mbar,cbar,bar,mmHg,inHg,inH₂O,psi,atm"
_ENERGY = "J,kJ,MJ,GJ,mWh,Wh,kWh,MWh,GWh,TWh,cal,kcal,Mcal,Gcal,thm"
_VOLUME = "mL,L,m³,fl. oz.,gal,ft³,CCF,MCF"
_WIND = "Beaufort,mm/s,m/s,m/min,km/h,kn,in/s,ft/s,mph"
_RAIN = "mm/h,mm/d,in/h,in/d"

UNITS = {
    "absolute_humidity": "g/m³,mg/m³",
    "apparent_power": "mVA,VA,kVA",
    "aqi": "",
    "area": "mm²,cm²,m²,ha,km²,in²,ft²,yd²,ac,mi²",
    "atmospheric_pressure": _PRESSURE,
    "battery": "%",
    "blood_glucose_concentration": "mg/dL,mmol/L",
    "carbon_dioxide": "ppm",
    "carbon_monoxide": "ppb,ppm,μg/m³,mg/m³",
    "conductivity": "μS/cm,mS/cm,S/cm",
    "current": "μA,mA,A",
    "data_rate": "bit/s,kbit/s,Mbit/s,Gbit/s,B/s,kB/s,MB/s,GB/s,KiB/s,MiB/s,GiB/s",
    "data_size": "bit,kbit,Mbit,Gbit,B,kB,MB,GB,TB,PB,EB,ZB,YB,KiB,MiB,GiB,TiB,PiB,EiB,ZiB,YiB",
    "distance": "mm,cm,m,km,in,ft,yd,mi,nmi",
    "duration": "μs,ms,s,min,h,d",
    "energy": _ENERGY,
    "energy_distance": "Wh/km,kWh/100km,km/kWh,mi/kWh",
    "energy_storage": _ENERGY,
    "frequency": "mHz,Hz,kHz,MHz,GHz",
    "gas": "L,m³,ft³,CCF,MCF",
    "humidity": "%",
    "illuminance": "lx",
    "irradiance": "W/m²,BTU/(h⋅ft²)",
    "moisture": "%",
    "nitrogen_dioxide": "ppb,ppm,μg/m³",
    "nitrogen_monoxide": "ppb,μg/m³",
    "ozone": "ppb,ppm,μg/m³",
    "ph": "",
    **dict.fromkeys(("nitrous_oxide", "pm1", "pm25", "pm4", "pm10"), "μg/m³"),
    "power": "mW,W,kW,MW,GW,TW",
    "power_factor": "%",
    "precipitation": "mm,cm,in",
    "precipitation_intensity": _RAIN,
    "pressure": _PRESSURE,
    "radon": "Bq/m³,pCi/L",
    "reactive_energy": "varh,kvarh",
    "reactive_power": "mvar,var,kvar",
    "signal_strength": "dB,dBm",
    "sound_pressure": "dB,dBA",
    "speed": f"{_WIND},{_RAIN}",
    "sulphur_dioxide": "ppb,μg/m³",
    "temperature": "°C,°F,K",
    "temperature_delta": "°C,°F,K",
    "volatile_organic_compounds": "μg/m³,mg/m³",
    "volatile_organic_compounds_parts": "ppb,ppm",
    "voltage": "μV,mV,V,kV,MV",
    "volume": _VOLUME,
    "volume_flow_rate": "mL/s,L/s,L/min,L/h,m³/s,m³/min,m³/h,ft³/min,gal/min,gal/h,gal/d",
    "volume_storage": _VOLUME,
    "water": "L,m³,gal,ft³,CCF,MCF",
    "weight": "μg,mg,g,kg,oz,lb,st",
    "wind_direction": "°",
    "wind_speed": _WIND,
}

_BINARY = (
    "battery battery_charging carbon_monoxide cold connectivity door garage_door gas glass_break "
    "heat light lock moisture motion moving occupancy opening plug power presence problem running "
    "safety smoke sound tamper update vibration window"
)
_COVERS = "awning blind curtain damper door garage gate shade shutter window"

CLASSES = {
    "sensor": (*UNITS, "monetary", "date", "enum", "timestamp", "uptime"),
    "number": (*UNITS, "monetary"),
    "binary_sensor": tuple(_BINARY.split()),
    "button": ("identify", "restart", "update"),
    "event": ("button", "doorbell", "motion"),
    "update": ("firmware",),
    "switch": ("outlet", "switch"),
    "cover": tuple(_COVERS.split()),
    "valve": ("gas", "water"),
}

_NAMED_BY_CLASS = ("sensor", "number", "binary_sensor", "button", "event", "update")
_TITLES = {
    "aqi": "Air quality index",
    "battery_charging": "Charging",
    "energy_distance": "Energy per distance",
    "energy_storage": "Stored energy",
    "enum": None,
    "monetary": "Monetary balance",
    "ph": "pH",
    "pm1": "PM1",
    "pm25": "PM2.5",
    "pm4": "PM4",
    "pm10": "PM10",
    "volume_storage": "Stored volume",
}


def class_title(domain: str, device_class: str | None) -> str | None:
    if device_class is None or domain not in _NAMED_BY_CLASS:
        return None
    return _TITLES.get(device_class, device_class.replace("_", " ").capitalize())


def takes_unit(device_class: str | None, unit: str) -> bool:
    if device_class not in UNITS:
        return True
    usual = unit.replace("\N{MICRO SIGN}", "\N{GREEK SMALL LETTER MU}").replace("VAr", "var")
    return usual in UNITS[device_class].split(",")
