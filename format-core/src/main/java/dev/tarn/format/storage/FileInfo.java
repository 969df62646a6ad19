package dev.tarn.format.storage;

import java.io.Serializable;

/** A file or folder, as a listing shows it. */
public record FileInfo(String path, long lengthBytes, long modifiedMillis, boolean isFolder)
    implements Serializable {

  /** The last part of the path. */
  public String name() {
    return Locations.fileName(path);
  }
}
