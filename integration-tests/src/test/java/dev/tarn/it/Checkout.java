package dev.tarn.it;

import java.nio.file.Path;

/** Finds the project's own files. */
public final class Checkout {
  private Checkout() {}

  /** The top folder, which Maven names; tests run in their module's folder. */
  public static Path root() {
    return Path.of(System.getProperty("tarn.root", "..")).toAbsolutePath().normalize();
  }
}
