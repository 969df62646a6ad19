package dev.tarn.format.settings;

/** Table properties about deleting files. */
public final class CleanupProperties {
  public static final Setting<Boolean> GC_ENABLED =
      Setting.flag(
          "gc.enabled",
          true,
          "Whether the table owns its files, so that they may be deleted. A registered one starts"
              + " with false.");

  private CleanupProperties() {}
}
