package dev.tarn.format.catalog;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.metadata.ViewMetadata;
import dev.tarn.format.metadata.ViewVersion;
import dev.tarn.format.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The views of a catalog that cannot hold any.
 *
 * @param reason why not, and the way forward
 */
public record NoViews(String reason) implements Views {

  @Override
  public List<TableName> list(List<String> namespace) {
    return List.of();
  }

  @Override
  public Optional<View> find(TableName name) {
    return Optional.empty();
  }

  @Override
  public View create(
      TableName name, Schema schema, ViewVersion version, Map<String, String> properties) {
    throw new TarnException(
        ErrorCode.UNSUPPORTED, "Cannot create the view %s: %s.".formatted(name, reason));
  }

  @Override
  public View replace(View base, ViewMetadata next) {
    throw CatalogErrors.noSuchView(base.name());
  }

  @Override
  public void rename(TableName from, TableName to) {
    throw CatalogErrors.noSuchView(from);
  }

  @Override
  public boolean drop(TableName name) {
    return false;
  }
}
