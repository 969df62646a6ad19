package dev.tarn.format.transaction;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.format.catalog.OnEmbeddedCatalog;
import dev.tarn.format.client.TableClient;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FrozenVersionTest extends OnEmbeddedCatalog {
  @Test
  void saysWhenLaterCommitsHaveRemovedIt() {
    TableClient busy =
        TableClient.create(
            catalog,
            TableName.of("db", "busy"),
            Schema.of(Field.optional(1, "id", Primitive.INT)),
            List.of(),
            Map.of("write.metadata.previous-versions-max", "1"));
    try (Transaction transaction = new Transaction(catalog)) {
      busy.append(List.of(Map.of("id", 1)));
      busy.append(List.of(Map.of("id", 2)));

      assertThatThrownBy(() -> transaction.find(busy.name()))
          .hasMessageContainingAll("db.busy", "ROLLBACK");
    }
  }
}
