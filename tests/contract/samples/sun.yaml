tonttu: {latitude: 60.17, longitude: 24.94}
sun:
