package dev.tarn.format.adopt;

import dev.tarn.format.storage.Locations;
import org.apache.commons.codec.digest.DigestUtils;

/** Names the copy of an imported file after its source, so that a second import is noticed. */
final class Copies {
  private static final String MARK = "copy-of-";
  private static final int DIGEST_LENGTH = 32;

  private Copies() {}

  static String prefixFor(String source) {
    return MARK
        + DigestUtils.sha256Hex(Locations.normalize(source)).substring(0, DIGEST_LENGTH)
        + "-";
  }

  /** The same for all spellings of a path, and for all copies of one source. */
  static String identityOf(String path) {
    String name = Locations.fileName(path);
    int end = MARK.length() + DIGEST_LENGTH;
    return name.startsWith(MARK) && name.startsWith("-", end)
        ? name.substring(0, end)
        : Locations.normalize(path);
  }
}
