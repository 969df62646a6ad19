package dev.tarn.format.read;

import dev.tarn.format.expression.Term;
import dev.tarn.format.read.variant.VariantReaders;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.ListType;
import dev.tarn.format.schema.MapType;
import dev.tarn.format.schema.NameMapping;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.Type;
import dev.tarn.format.settings.FileOrigin;
import dev.tarn.parquet.read.Annotation.Meaning;
import dev.tarn.parquet.read.ColumnReader;
import dev.tarn.parquet.read.Conversion;
import dev.tarn.parquet.read.FieldReader;
import dev.tarn.parquet.read.LeafReader;
import dev.tarn.parquet.read.OldCalendar;
import dev.tarn.parquet.read.ParquetFile;
import dev.tarn.parquet.read.SchemaNode;
import dev.tarn.parquet.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds a table's fields in a Parquet file, and builds their readers. */
final class ParquetProjection {
  private static final Set<Type> IN_DAYS_OR_MICROS =
      Set.of(Primitive.DATE, Primitive.TIMESTAMP, Primitive.TIMESTAMPTZ);

  private final FileRequest request;
  private final OldCalendar calendar;
  private final Map<Integer, Found> topLevel;
  private final Map<Integer, StoredColumn> columns = new HashMap<>();

  /** A node of the file, and the names of the fields inside it. */
  private record Found(SchemaNode node, NameMapping mapping) {
    Found inside(SchemaNode part, String role) {
      return new Found(
          part, mapping.find(role).map(NameMapping.Entry::children).orElse(NameMapping.EMPTY));
    }
  }

  ParquetProjection(FileRequest request, ParquetFile file, List<Field> wanted) {
    this.request = request;
    this.calendar = request.origin() == FileOrigin.TABLE ? OldCalendar.UNUSED : file.oldCalendar();
    SchemaNode root = file.schema();
    boolean unnamed = request.mapping().entries().isEmpty() && !hasFieldIds(root);
    topLevel =
        childrenById(new Found(root, unnamed ? byPosition(root, wanted) : request.mapping()));
  }

  static boolean hasFieldIds(SchemaNode group) {
    return group.children().stream().anyMatch(node -> node.fieldId() != null || hasFieldIds(node));
  }

  ColumnReader readerOf(Field column) {
    return new ColumnReader(field(column, topLevel.get(column.id())));
  }

  /** The file's column that holds exactly a term's values, once its reader has been built. */
  @Nullable StoredColumn columnOf(Term term) {
    StoredColumn column = columns.get(term.fieldId());
    return column != null && column.type().equals(term.columnType()) ? column : null;
  }

  private FieldReader field(Field field, @Nullable Found found) {
    if (request.isConstant(field) || found == null) {
      if (field.required() && !request.isConstant(field) && field.initialDefault() == null) {
        throw ReadErrors.missingColumn(request.file().path(), field);
      }
      return constant(field.type(), request.standIn(field));
    } else if (found.node.isRepeated() && field.type() instanceof ListType list) {
      // A repeated field outside any list is itself a list, which is never null.
      return FieldReader.list(
          found.node, value(list.element(), found.inside(found.node, "element")));
    } else if (found.node.isRepeated()) {
      throw wrongType(field, found.node);
    }
    return value(field, found);
  }

  private FieldReader value(Field field, Found found) {
    SchemaNode node = found.node;
    Type type = field.type();
    if (type == Primitive.UNKNOWN || node.annotation().meaning() == Meaning.ALWAYS_NULL) {
      return constant(type, null);
    } else if (node.isLeaf()) {
      return leaf(field, node);
    } else if (type instanceof ListType list && node.isList()) {
      Found element = found.inside(node.listElement(), "element");
      return FieldReader.list(node.entries(), value(list.element(), element));
    } else if (type instanceof MapType map && (node.isMap() || node.isList())) {
      return map(map, found);
    } else if (type == Primitive.VARIANT && node.child("metadata") != null) {
      return VariantReaders.of(node);
    } else if (type.kind() != Type.Kind.STRUCT || node.isList() || node.isMap()) {
      throw wrongType(field, node);
    }
    Map<Integer, Found> children = childrenById(found);
    return FieldReader.struct(
        node, type.fields().stream().map(child -> field(child, children.get(child.id()))).toList());
  }

  private FieldReader map(MapType type, Found found) {
    SchemaNode entries = found.node.entries();
    List<SchemaNode> parts = entries.children();
    if (parts.isEmpty()) {
      throw wrongType(type.key(), entries);
    }
    return FieldReader.map(
        entries,
        field(type.key(), found.inside(parts.get(0), "key")),
        field(type.value(), parts.size() < 2 ? null : found.inside(parts.get(1), "value")));
  }

  private FieldReader leaf(Field field, SchemaNode node) {
    List<Conversion> steps =
        StoredTypes.conversions(node, field.type()).orElseThrow(() -> wrongType(field, node));
    boolean isCorrected = calendar.isUsed() && IN_DAYS_OR_MICROS.contains(field.type());
    if (isCorrected) {
      steps = calendar.correct(node, steps);
    }
    LeafReader leaf = new LeafReader(node);
    if (!node.isInRepeated() && !ColumnPlan.isInherited(field.id())) {
      boolean movesTimestamps = isCorrected && calendar.movesTimestampsOf(node);
      columns.put(field.id(), new StoredColumn(field.type(), leaf, steps, movesTimestamps));
    }
    FieldReader reader = leaf;
    for (Conversion step : steps) {
      reader = reader.converted(step);
    }
    return reader;
  }

  private static FieldReader constant(Type type, @Nullable Object value) {
    Vector vector = Vectors.create(type);
    return FieldReader.filled(vector, rowCount -> Vectors.fill(type, vector, rowCount, value));
  }

  private Map<Integer, Found> childrenById(Found group) {
    Map<Integer, Found> children = new HashMap<>();
    for (SchemaNode child : group.node.children()) {
      Integer ownId = request.ignoresFileIds() ? null : child.fieldId();
      Optional<NameMapping.Entry> entry =
          ownId != null && child.isLeaf() ? Optional.empty() : group.mapping.find(child.name());
      Integer id = ownId != null ? ownId : entry.map(NameMapping.Entry::fieldId).orElse(null);
      // Of two names that differ only in case, the one that the mapping spells exactly wins.
      boolean exact = entry.filter(named -> named.names().contains(child.name())).isPresent();
      if (id != null && ((exact && ownId == null) || !children.containsKey(id))) {
        NameMapping inside = entry.map(NameMapping.Entry::children).orElse(NameMapping.EMPTY);
        children.put(id, new Found(child, inside));
      }
    }
    return children;
  }

  /** With neither ids nor a mapping, other engines take a file's columns to have ids 1, 2, 3... */
  private static NameMapping byPosition(SchemaNode root, List<Field> wanted) {
    Map<Integer, NameMapping> inside = new HashMap<>();
    NameMapping.of(Schema.of(wanted))
        .entries()
        .forEach(entry -> inside.put(entry.fieldId(), entry.children()));
    List<NameMapping.Entry> entries = new ArrayList<>();
    for (SchemaNode column : root.children()) {
      int id = entries.size() + 1;
      entries.add(
          new NameMapping.Entry(
              id, List.of(column.name()), inside.getOrDefault(id, NameMapping.EMPTY)));
    }
    return new NameMapping(entries);
  }

  private RuntimeException wrongType(Field field, SchemaNode node) {
    return ReadErrors.wrongType(request.file().path(), node.path(), node, field);
  }
}
