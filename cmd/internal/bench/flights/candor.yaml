entities:
  flights:
    timeField: time_hour
    relationships:
      airline: {to: airlines, keys: {carrier: carrier}, inverse: flights}
      plane: {to: planes, keys: {tailnum: tailnum}, inverse: flights}
      destination: {to: airports, keys: {dest: faa}, inverse: arrivals}
      weather: {to: weather, keys: {origin: origin, time_hour: time_hour}}
