package dev.tarn.format.catalog.jdbc;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;

/** Connects through a driver that the user supplied. */
public final class DriverConnector implements Connector {
  private final String url;
  private final Properties properties = new Properties();
  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();

  public DriverConnector(String url, Map<String, String> driverProperties) {
    this.url = url;
    if (url.startsWith("jdbc:sqlite:")) {
      properties.setProperty("busy_timeout", String.valueOf(EmbeddedDatabase.LOCK_WAIT_MILLIS));
    }
    properties.putAll(driverProperties);
  }

  @Override
  public Connection connect() throws SQLException {
    // DriverManager hides drivers that are off the system class path, as those of --jars are.
    for (Driver driver : ServiceLoader.load(Driver.class, loader)) {
      if (driver.acceptsURL(url)) {
        return driver.connect(url, properties);
      }
    }
    throw JdbcErrors.noDriver(description());
  }

  @Override
  public String description() {
    return url.replaceFirst("[?;].*", "").replaceFirst("//.*@", "//");
  }
}
