package dev.tarn.format.settings;

/** Table properties about deleting files. */
public final class CleanupProperties {
  public static final Setting<Boolean> GC_ENABLED =
      Setting.flag(
          "gc.enabled",
          true,
          "Whether the table owns its files, so that they may be deleted. A registered one starts"
              + " with false.");

  public static final Setting<String> FORMER_FOLDERS =
      Setting.text(
          "tarn.former-folders",
          "",
          "Set when the table's location or paths change: the folders that it wrote to before, one"
              + " to a line. Other tables' cleanup spares its files there.");

  private CleanupProperties() {}
}
