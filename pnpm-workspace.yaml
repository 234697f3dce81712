packages:
  - packages/*
  - plugins/*
  - apps/*
  - bench
  - tests

engineStrict: true
verifyDepsBeforeRun: install

# Its binary comes prebuilt in a package of its own.
ignoredBuiltDependencies:
  - koffi
  # Its script only checks the version of Node.
  - oracledb

overrides:
  # tedious loads these, and their newer releases need Node 22.
  "@azure/abort-controller@2": 2.1.2
  "@azure/core-auth": 1.9.0
  "@azure/core-client": 1.9.2
  "@azure/core-http-compat": 2.1.2
  "@azure/core-paging": 1.6.2
  "@azure/core-rest-pipeline": 1.18.2
  "@azure/core-tracing": 1.2.0
  "@azure/core-util": 1.11.0
  "@azure/identity": 4.5.0
  "@azure/keyvault-keys": 4.8.0
  "@azure/logger": 1.1.4
