package dev.tarn.spark;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.folder.FolderCatalog;
import dev.tarn.format.storage.Storage;
import dev.tarn.spark.inspect.MetadataTables;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;

/** The Spark catalog through which {@code format("tarn").load(folder)} reads. */
public final class FolderSource extends TarnCatalog {
  private static final String NAME = "tarn_folders";

  /** A folder, and then perhaps one of its metadata tables. */
  private static final Pattern WITH_SELECTOR = Pattern.compile("(.+)#(\\w+)");

  /** A table's name holds a slash only between backticks. */
  static boolean isFolder(String path) {
    return path.replaceAll("`[^`]*`", "").contains("/");
  }

  /** The catalog's name and the folder's in it. The session gets this catalog on first use. */
  static List<String> qualify(SparkSession spark, String path) {
    spark.conf().set("spark.sql.catalog." + NAME, FolderSource.class.getName());
    Matcher selected = WITH_SELECTOR.matcher(path);
    return selected.matches() && MetadataTables.named(selected.group(2)).isPresent()
        ? List.of(NAME, selected.group(1), selected.group(2))
        : List.of(NAME, path);
  }

  @Override
  protected Catalog open(String name, Map<String, String> options, Map<String, String> hadoop) {
    return new FolderCatalog(Storage.withHadoopSettings(hadoop));
  }
}
