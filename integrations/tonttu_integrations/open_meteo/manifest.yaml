name: Open-Meteo
description: The weather and its forecast, at home and anywhere else.
