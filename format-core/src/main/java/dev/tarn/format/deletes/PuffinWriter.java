package dev.tarn.format.deletes;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** Builds a Puffin file in memory. Nothing is compressed, so that every reader can open it. */
public final class PuffinWriter {
  private static final byte[] MAGIC = {'P', 'F', 'A', '1'};
  private static final int NO_FLAGS = 0;

  private final ByteArrayOutputStream file = new ByteArrayOutputStream();
  private final ObjectNode footer = JsonNodeFactory.instance.objectNode();
  private final ArrayNode blobs = footer.putArray("blobs");

  /** What the footer says of one blob, apart from where it lies. */
  public record Blob(
      String type,
      List<Integer> fieldIds,
      long snapshotId,
      long sequenceNumber,
      Map<String, String> properties) {}

  public PuffinWriter() {
    file.writeBytes(MAGIC);
    footer.putObject("properties").put("created-by", "Tarn");
  }

  /** Appends a blob and returns its offset in the file. */
  public long add(Blob blob, byte[] content) {
    long offset = file.size();
    file.writeBytes(content);
    ObjectNode entry = blobs.addObject().put("type", blob.type());
    blob.fieldIds().forEach(entry.putArray("fields")::add);
    entry
        .put("snapshot-id", blob.snapshotId())
        .put("sequence-number", blob.sequenceNumber())
        .put("offset", offset)
        .put("length", content.length);
    blob.properties().forEach(entry.putObject("properties")::put);
    return offset;
  }

  /** The bytes written so far; before {@link #finish}, the offset at which the footer starts. */
  public long lengthBytes() {
    return file.size();
  }

  /** Adds the footer and returns the whole file. */
  public byte[] finish() {
    byte[] payload = footer.toString().getBytes(StandardCharsets.UTF_8);
    ByteBuffer sizeAndFlags = ByteBuffer.allocate(2 * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    file.writeBytes(MAGIC);
    file.writeBytes(payload);
    file.writeBytes(sizeAndFlags.putInt(payload.length).putInt(NO_FLAGS).array());
    file.writeBytes(MAGIC);
    return file.toByteArray();
  }
}
