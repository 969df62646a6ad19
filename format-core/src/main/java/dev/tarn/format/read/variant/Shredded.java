package dev.tarn.format.read.variant;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.format.read.variant.VariantBuffer.Member;
import dev.tarn.parquet.read.FieldReader;
import dev.tarn.parquet.read.LeafReader;
import dev.tarn.parquet.read.SchemaNode;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.ListVector;
import dev.tarn.parquet.vector.StructVector;
import dev.tarn.parquet.vector.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A group of {@code value} and {@code typed_value}, either of which may be left out. It is read as
 * a struct of the two, from which one variant value is written.
 */
final class Shredded {
  private final SchemaNode group;
  private final @Nullable SchemaNode typed;

  /** The element of a typed array, or the fields of a typed object. */
  private final List<Shredded> parts = new ArrayList<>();

  private final ByteBuffer name;
  private final @Nullable TypedScalar scalar;

  Shredded(SchemaNode group) {
    this.group = group;
    this.name = ByteBuffer.wrap(group.name().getBytes(UTF_8));
    this.typed = group.child("typed_value");
    this.scalar = typed != null && typed.isLeaf() ? TypedScalar.of(typed) : null;
    if (typed != null) {
      List<SchemaNode> inside = typed.isList() ? List.of(typed.listElement()) : typed.children();
      inside.forEach(part -> parts.add(new Shredded(part)));
    }
  }

  FieldReader reader() {
    FieldReader value =
        group.child("value") == null ? absent() : VariantReaders.binary(group, "value");
    return FieldReader.struct(group, List.of(value, typedReader()));
  }

  /** Writes a row's value, where a missing one counts as the variant null. */
  void writeOrNull(Vector pair, int row, VariantBuffer out) {
    if (!write((StructVector) pair, row, out)) {
      out.putPrimitive(TypedScalar.NULL);
    }
  }

  private FieldReader typedReader() {
    if (typed == null) {
      return absent();
    } else if (typed.isLeaf()) {
      return new LeafReader(typed);
    }
    return typed.isList()
        ? FieldReader.list(typed.entries(), parts.get(0).reader())
        : FieldReader.struct(typed, parts.stream().map(Shredded::reader).toList());
  }

  private static FieldReader absent() {
    BytesVector nulls = new BytesVector();
    return FieldReader.filled(nulls, rowCount -> nulls.setNulls(0, rowCount));
  }

  /** Returns false, having written nothing, if the row has no value. */
  private boolean write(StructVector pair, int row, VariantBuffer out) {
    BytesVector value = (BytesVector) pair.field(0);
    Vector typedValue = pair.field(1);
    if (typedValue.isNull(row)) {
      if (value.isNull(row)) {
        return false;
      }
      out.put(value.data(), value.start(row), value.length(row));
    } else if (scalar != null) {
      scalar.write(typedValue, row, out);
    } else if (typedValue instanceof ListVector list) {
      writeArray(list, row, out);
    } else {
      writeObject((StructVector) typedValue, value, row, out);
    }
    return true;
  }

  private void writeArray(ListVector list, int row, VariantBuffer out) {
    int start = out.size();
    int[] offsets = new int[list.lengths()[row]];
    for (int i = 0; i < offsets.length; i++) {
      offsets[i] = out.size() - start;
      parts.get(0).writeOrNull(list.elements(), list.starts()[row] + i, out);
    }
    out.finishArray(start, offsets);
  }

  private void writeObject(StructVector fields, BytesVector others, int row, VariantBuffer out) {
    int start = out.size();
    List<Member> members = new ArrayList<>();
    if (!others.isNull(row)) {
      out.putMembers(others.toBytes(row), members);
      // A shredded field is never also among the others, but if it is, the shredded one counts.
      members.removeIf(
          member -> parts.stream().anyMatch(part -> part.name.equals(out.nameOf(member.id()))));
    }
    for (int i = 0; i < parts.size(); i++) {
      int offset = out.size() - start;
      if (parts.get(i).write((StructVector) fields.field(i), row, out)) {
        members.add(new Member(out.idOf(parts.get(i).name), offset));
      }
    }
    out.finishObject(start, members);
  }
}
