package dev.tarn.format.deletes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

class DeletionVectorTest {
  /** Sparse, dense and consecutive positions, which Roaring stores in three different ways. */
  private static long[] positions(Random random) {
    return LongStream.concat(
            LongStream.concat(
                random.longs(random.nextInt(50), 0, 1 << 18),
                random.longs(random.nextInt(9000), 65_536, 90_000)),
            LongStream.range(200_000, 200_000 + random.nextInt(5000)))
        .sorted()
        .distinct()
        .toArray();
  }

  @Test
  void holdsAPortable64BitBitmap() throws IOException {
    Random random = new Random(1);
    for (int round = 0; round < 20; round++) {
      long[] positions = positions(random);
      byte[] blob = DeletionVector.encode(Positions.of(positions));

      Roaring64NavigableMap independent = new Roaring64NavigableMap();
      independent.deserializePortable(
          new DataInputStream(new ByteArrayInputStream(blob, 8, blob.length - 12)));
      assertThat(independent.toArray()).isEqualTo(positions);
      assertThat(DeletionVector.decode(blob)).isEqualTo(Positions.of(positions));
    }
  }

  @Test
  void noticesAnyDamagedOrMissingByte() {
    byte[] blob = DeletionVector.encode(Positions.of(1, 70_000));
    for (int at = 0; at < blob.length; at++) {
      byte[] damaged = blob.clone();
      damaged[at] ^= 0x10;
      byte[] cut = Arrays.copyOf(blob, at);
      assertThatIOException().isThrownBy(() -> DeletionVector.decode(damaged));
      assertThatIOException().isThrownBy(() -> DeletionVector.decode(cut));
    }
  }

  @Test
  void masksAnyRangeOfRows() {
    Random random = new Random(2);
    for (int round = 0; round < 50; round++) {
      long[] positions = positions(random);
      int start = random.nextInt(210_000);
      int rows = random.nextInt(80_000);
      BitSet expected = new BitSet();
      Arrays.stream(positions).forEach(position -> expected.set((int) position));

      assertThat(BitSet.valueOf(Positions.of(positions).mask(start, rows)))
          .isEqualTo(expected.get(start, start + rows));
    }
  }
}
