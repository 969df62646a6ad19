package dev.tarn.format.maintenance.relocate;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.storage.Locations;

/** Maps the paths below one folder to those below another. */
public record PrefixChange(String source, String target) {
  public PrefixChange {
    if (source.isBlank() || target.isBlank() || source.equals(target)) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot change the prefix '%s' to '%s'. Give two different folders."
              .formatted(source, target));
    }
  }

  boolean covers(String path) {
    return Locations.same(source, path) || Locations.isInside(source, path);
  }

  String apply(String path) {
    return below(target, path);
  }

  /** Where a path goes if {@code folder} takes the source's place. */
  String below(String folder, String path) {
    if (!covers(path)) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot move %s: it is not below %s. Give a prefix of all the table's files."
              .formatted(path, source));
    }
    return Locations.same(source, path)
        ? folder.replaceFirst("/+$", "")
        : Locations.join(folder, Locations.relativize(source, path));
  }
}
