package dev.tarn.format.manifest;

/** How a data or delete file is encoded. */
public enum FileFormat {
  PARQUET,
  AVRO,
  ORC,
  PUFFIN
}
