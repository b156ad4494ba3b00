open_meteo:
  url: http://127.0.0.1:$PORT
  geocoding_url: http://127.0.0.1:$PORT
  places:
    cabin: {latitude: 61.5, longitude: 23.8}
