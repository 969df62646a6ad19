package dev.tarn.format.maintenance.compact;

import dev.tarn.format.deletes.Positions;
import dev.tarn.format.storage.Storage;
import dev.tarn.format.storage.StorageErrors;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.Map;
import java.util.function.LongConsumer;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/**
 * Where each rewritten row came from, as runs of (input's number, first position, length). Copied
 * files make a few runs. Sorting makes one for each row, so long lists go to a temporary file.
 */
final class RowOrigins implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MAX_BYTES_IN_MEMORY = 64 << 10;

  private final byte[] runs;
  private final String path;

  private RowOrigins(byte[] runs, String path) {
    this.runs = runs;
    this.path = path;
  }

  /** Visits, in ascending order, the new numbers of the given rows of the given inputs. */
  void find(Storage storage, Map<Integer, Positions> wantedByInput, LongConsumer newRow) {
    BinaryDecoder in =
        DecoderFactory.get().binaryDecoder(isInFile() ? storage.read(path) : runs, null);
    try {
      long rowsBefore = 0;
      while (!in.isEnd()) {
        Positions wanted = wantedByInput.get(in.readInt());
        long start = in.readLong();
        long length = in.readLong();
        for (long i = 0; wanted != null && i < length; i++) {
          if (wanted.contains(start + i)) {
            newRow.accept(rowsBefore + i);
          }
        }
        rowsBefore += length;
      }
    } catch (IOException e) {
      throw StorageErrors.failed("read", path, e);
    }
  }

  void discard(Storage storage) {
    if (isInFile()) {
      storage.delete(path);
    }
  }

  private boolean isInFile() {
    return runs.length == 0;
  }

  /** Notes rows in the order that they are written. */
  static final class Builder {
    private final String path;
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final BinaryEncoder out = EncoderFactory.get().binaryEncoder(bytes, null);
    private int input;
    private long start;
    private long end;

    /** Starts a list that goes to the file {@code path} if it grows long. */
    Builder(String path) {
      this.path = path;
    }

    void add(int inputNumber, long position) {
      if (position != end || inputNumber != input) {
        endRun();
        input = inputNumber;
        start = position;
      }
      end = position + 1;
    }

    RowOrigins build(Storage storage) {
      endRun();
      try {
        out.flush();
      } catch (IOException e) {
        throw StorageErrors.failed("write", path, e);
      }
      if (bytes.size() <= MAX_BYTES_IN_MEMORY) {
        return new RowOrigins(bytes.toByteArray(), path);
      }
      storage.write(path, bytes.toByteArray());
      return new RowOrigins(new byte[0], path);
    }

    private void endRun() {
      try {
        out.writeInt(input);
        out.writeLong(start);
        out.writeLong(end - start);
      } catch (IOException e) {
        throw StorageErrors.failed("write", path, e);
      }
    }
  }
}
