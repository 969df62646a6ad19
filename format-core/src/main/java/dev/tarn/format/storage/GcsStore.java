package dev.tarn.format.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Google Cloud Storage, where a rename copies, but an upload appears whole and can be refused. */
final class GcsStore extends HadoopStore {
  GcsStore(FileSystem fileSystem) {
    super(fileSystem);
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) throws IOException {
    try {
      // An interrupted upload can publish a part, so it runs where nobody interrupts it.
      return CompletableFuture.supplyAsync(() -> upload(new Path(path), content)).join();
    } catch (CompletionException e) {
      if (fileSystem.exists(new Path(path))) {
        return false;
      }
      throw new IOException(e.getCause());
    }
  }

  private boolean upload(Path path, byte[] content) {
    try (OutputStream out = fileSystem.create(path, false)) {
      out.write(content);
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
