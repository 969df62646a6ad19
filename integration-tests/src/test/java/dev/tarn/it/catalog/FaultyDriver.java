package dev.tarn.it.catalog;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.sqlite.JDBC;

/** SQLite, with {@link Faults} in its statements and commits. */
public final class FaultyDriver extends JDBC {
  private static final String PREFIX = "jdbc:faulty:";
  private static final Map<String, Faults> BY_URL = new ConcurrentHashMap<>();

  static String url(String file, Faults faults) {
    BY_URL.put(PREFIX + file, faults);
    return PREFIX + file;
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.startsWith(PREFIX);
  }

  @Override
  public Connection connect(String url, Properties properties) throws SQLException {
    return acceptsURL(url)
        ? faulty(
            Connection.class,
            createConnection(JDBC.PREFIX + url.substring(PREFIX.length()), properties),
            BY_URL.get(url))
        : null;
  }

  private static <T> T faulty(Class<T> type, Object real, Faults faults) {
    return type.cast(
        Proxy.newProxyInstance(
            FaultyDriver.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              String name = method.getName();
              Faults.Call<Object> call = () -> invoke(method, real, arguments);
              if (name.equals("prepareStatement")) {
                return faulty(PreparedStatement.class, call.make(), faults);
              }
              return name.startsWith("execute") || name.equals("commit")
                  ? faults.call(!name.equals("executeQuery"), call, new SQLException("injected"))
                  : call.make();
            }));
  }

  private static Object invoke(Method method, Object target, Object[] arguments) throws Exception {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw (Exception) e.getCause();
    }
  }
}
