package dev.tarn.parquet.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.parquet.vector.BytesVector;
import java.util.Random;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplitDecoderTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 7, 16})
  void takesOneByteOfAValueFromEachStream(int width) {
    int count = 13;
    byte[] page = new byte[count * width + Bytes.PADDING];
    new Random(width).nextBytes(page);
    ValueDecoder decoder =
        new ColumnDecoders(Type.FIXED_LEN_BYTE_ARRAY, width)
            .forValues(Encoding.BYTE_STREAM_SPLIT, new ByteCursor(page, 0, count * width), count);
    BytesVector values = new BytesVector();
    values.ensureCapacity(count);

    decoder.skip(2);
    decoder.read(values, 0, count - 2);

    for (int row = 0; row < count - 2; row++) {
      for (int stream = 0; stream < width; stream++) {
        assertThat(values.toBytes(row)[stream]).isEqualTo(page[stream * count + row + 2]);
      }
    }
  }
}
