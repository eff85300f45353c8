database:
  uri: ""
