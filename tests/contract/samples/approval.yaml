approval:
  expire_after: {minutes: 5}
  phones: {owner: notify.phone}
  satellites: assist_satellite.hall
