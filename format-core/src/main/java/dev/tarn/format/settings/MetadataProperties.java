package dev.tarn.format.settings;

/** Table properties about the table's metadata. */
public final class MetadataProperties {
  public static final Setting<Integer> FORMAT_VERSION =
      Setting.integer(
          "format-version",
          2,
          1,
          3,
          "The version of the Iceberg spec that the table follows. It can be raised but never"
              + " lowered.");

  public static final Setting<Integer> PREVIOUS_VERSIONS_MAX =
      Setting.integer(
          "write.metadata.previous-versions-max",
          100,
          0,
          Integer.MAX_VALUE,
          "How many earlier metadata files the metadata log lists.");

  public static final Setting<Integer> VIEW_VERSIONS_KEPT =
      Setting.integer(
          "version.history.num-entries",
          10,
          1,
          Integer.MAX_VALUE,
          "For a view: how many of its definitions its metadata keeps.");

  public static final Setting<String> CONSTRAINT =
      Setting.text(
          "tarn.constraint.",
          null,
          "Followed by a CHECK constraint's name: its condition. Only ADD CONSTRAINT and DROP"
              + " CONSTRAINT change it.");

  private MetadataProperties() {}
}
