package dev.tarn.format.settings;

/** Table properties about metadata files. */
public final class MetadataProperties {
  public static final Setting<Integer> PREVIOUS_VERSIONS_MAX =
      Setting.integer(
          "write.metadata.previous-versions-max",
          100,
          0,
          Integer.MAX_VALUE,
          "How many earlier metadata files the metadata log lists.");

  private MetadataProperties() {}
}
