# The programs that the tests of the `services` profile and the Python checks need.
name: tarn
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pyspark=4.1.2
  - grpcio
  - grpcio-status
  - googleapis-common-protos
  - pyiceberg
  - pyarrow
  - sqlalchemy
  - psycopg2
  - minio-server
  - postgresql
  - matplotlib-base
  - nbclient
  - ipykernel
  - ruff
  - mypy
