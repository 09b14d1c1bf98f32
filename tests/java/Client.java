import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.sql.*;
import java.util.*;

/** Asks a server through JDBC, and prints each answer as a line of JSON. Arguments: the URL, then the queries. */
public class Client {
    static final PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);

    public static void main(String[] arguments) throws Exception {
        try (Connection connection = DriverManager.getConnection(arguments[0])) {
            connection.setReadOnly(true);
            browse(connection.getMetaData());
            for (int i = 1; i < arguments.length; i++) {
                print(arguments[i], connection.createStatement().executeQuery(arguments[i]));
            }
            prepare(connection);
            timeOut(connection);
            connection.setAutoCommit(false);
            Statement paged = connection.createStatement();
            paged.setFetchSize(7);
            print("paged", paged.executeQuery("SELECT range AS n FROM range(20)"));
            connection.commit();
        }
    }

    static void browse(DatabaseMetaData data) throws Exception {
        print("catalogs", data.getCatalogs());
        print("schemas", data.getSchemas());
        print("tables", data.getTables(null, "main", "%", new String[] {"TABLE", "VIEW"}));
        print("columns", data.getColumns(null, "main", "price\\_list", "%"));
        print("view columns", data.getColumns(null, "main", "rules", "%"));
        print("keys", data.getPrimaryKeys(null, "main", "price_list"));
        print("foreign keys", data.getImportedKeys(null, "main", "offers"));
        print("indexes", data.getIndexInfo(null, "main", "price_list", false, true));
        print("types", data.getTypeInfo());
        print("procedures", data.getProcedures(null, "main", "%"));
        data.getSQLKeywords();
        data.getMaxColumnNameLength();
    }

    /** From its sixth run, the driver prepares the statement on the server and asks for binary values. */
    static void prepare(Connection connection) throws Exception {
        PreparedStatement statement = connection.prepareStatement(
            "FROM association_rules(?, min_support := ?, consequent_items := ?) WHERE count > ?");
        for (int run = 0; run < 7; run++) {
            statement.setString(1, "orders");
            statement.setDouble(2, 0.02);
            statement.setArray(3, connection.createArrayOf("text", new String[] {"tea"}));
            statement.setInt(4, 150);
            print("prepared " + run, statement.executeQuery());
        }
    }

    static void timeOut(Connection connection) throws Exception {
        Statement statement = connection.createStatement();
        statement.setQueryTimeout(1);
        try {
            statement.executeQuery("SELECT sleep_ms(100) FROM range(1000)");
        } catch (SQLException error) {
            out.println(json(List.of("cancelled", error.getMessage())));
        }
    }

    static void print(String label, ResultSet rows) throws Exception {
        List<Object> all = new ArrayList<>();
        ResultSetMetaData columns = rows.getMetaData();
        while (rows.next()) {
            List<Object> row = new ArrayList<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                boolean isJson = columns.getColumnTypeName(i).equals("json") && rows.getString(i) != null;
                row.add(isJson ? new StringBuilder(rows.getString(i)) : rows.getObject(i));
            }
            all.add(row);
        }
        out.println(json(List.of(label, all)));
    }

    static String json(Object value) throws Exception {
        if (value instanceof Array array) return json(Arrays.asList((Object[]) array.getArray()));
        if (value instanceof List<?> list) {
            StringJoiner joined = new StringJoiner(",", "[", "]");
            for (Object each : list) joined.add(json(each));
            return joined.toString();
        }
        if (value == null || value instanceof Number || value instanceof Boolean || value instanceof StringBuilder) {
            return String.valueOf(value);
        }
        return '"' + value.toString().replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
}
