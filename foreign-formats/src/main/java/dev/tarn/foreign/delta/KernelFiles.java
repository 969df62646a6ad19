package dev.tarn.foreign.delta;

import dev.tarn.format.error.TarnException;
import dev.tarn.format.storage.FileInfo;
import dev.tarn.format.storage.Locations;
import dev.tarn.format.storage.Storage;
import dev.tarn.format.storage.StorageErrors;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Lets Kernel read through the catalog's storage, with its credentials, and never write. */
record KernelFiles(Storage storage) implements FileIO {
  @Override
  public CloseableIterator<FileStatus> listFrom(String path) throws IOException {
    List<FileInfo> siblings = storage.list(Locations.parent(path));
    if (siblings.isEmpty()) {
      throw new FileNotFoundException(Locations.parent(path));
    }
    String first = Locations.fileName(path);
    return Utils.toCloseableIterator(
        siblings.stream()
            .filter(file -> !file.isFolder() && file.name().compareTo(first) >= 0)
            .sorted(Comparator.comparing(FileInfo::name))
            .map(KernelFiles::status)
            .iterator());
  }

  @Override
  public FileStatus getFileStatus(String path) throws IOException {
    try {
      return status(storage.info(path));
    } catch (TarnException e) {
      // Kernel probes for optional files by this exception.
      if (StorageErrors.isMissing(e)) {
        throw new FileNotFoundException(path);
      }
      throw e;
    }
  }

  @Override
  public String resolvePath(String path) {
    return path;
  }

  @Override
  public InputFile newInputFile(String path, long sizeHint) {
    return new InputFile() {
      @Override
      public long length() throws IOException {
        return sizeHint > 0 ? sizeHint : getFileStatus(path).getSize();
      }

      @Override
      public String path() {
        return path;
      }

      @Override
      public SeekableInputStream newStream() throws IOException {
        return new Stream(storage.inputFile(path, length()).newStream());
      }
    };
  }

  @Override
  public Optional<String> getConf(String key) {
    return Optional.empty();
  }

  @Override
  public boolean mkdirs(String path) {
    throw readOnly(path);
  }

  @Override
  public OutputFile newOutputFile(String path) {
    throw readOnly(path);
  }

  @Override
  public boolean delete(String path) {
    throw readOnly(path);
  }

  @Override
  public void copyFileAtomically(String from, String to, boolean overwrite) {
    throw readOnly(to);
  }

  private static FileStatus status(FileInfo file) {
    return FileStatus.of(file.path(), file.lengthBytes(), file.modifiedMillis());
  }

  private static UnsupportedOperationException readOnly(String path) {
    return new UnsupportedOperationException("Delta Kernel may not change " + path);
  }

  private static final class Stream extends SeekableInputStream {
    private final org.apache.parquet.io.SeekableInputStream in;

    Stream(org.apache.parquet.io.SeekableInputStream in) {
      this.in = in;
    }

    @Override
    public long getPos() throws IOException {
      return in.getPos();
    }

    @Override
    public void seek(long position) throws IOException {
      in.seek(position);
    }

    @Override
    public void readFully(byte[] target, int offset, int count) throws IOException {
      in.readFully(target, offset, count);
    }

    @Override
    public int read() throws IOException {
      return in.read();
    }

    @Override
    public int read(byte[] target, int offset, int count) throws IOException {
      return in.read(target, offset, count);
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
