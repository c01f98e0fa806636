import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.stream.Collectors;
import javax.lang.model.element.*;
import javax.tools.ToolProvider;

/**
 * Prints the calls under a folder as javac resolves them, in the form that harness.py describes.
 *
 * <p>java bench/oracles/JavaOracle.java ROOT [javac options, such as --patch-module NAME=ROOT]
 */
public class JavaOracle extends TreePathScanner<Void, Void> {
    record Call(long line, String name, Element target) {}

    final Trees trees;
    final Map<Element, String> declared = new HashMap<>();
    final Map<String, List<Call>> calls = new TreeMap<>();
    CompilationUnitTree unit;
    String path;

    JavaOracle(Trees trees) {
        this.trees = trees;
    }

    public static void main(String[] arguments) throws Exception {
        Path root = Path.of(arguments[0]).toRealPath();
        var compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        var paths = Files.walk(root)
            .filter(path -> path.toString().endsWith(".java") && !path.endsWith("module-info.java"))
            .sorted()
            .toList();
        // A missing library is an error, which must not stop the attribution of the rest.
        var options = new ArrayList<>(List.of("-proc:none", "-XDshould-stop.ifError=FLOW"));
        options.addAll(List.of(arguments).subList(1, arguments.length));
        var sources = files.getJavaFileObjectsFromPaths(paths);
        var task = (JavacTask) compiler.getTask(null, files, problem -> {}, options, null, sources);
        var units = task.parse();
        task.analyze();

        var oracle = new JavaOracle(Trees.instance(task));
        for (var unit : units) {
            oracle.unit = unit;
            oracle.path = root.relativize(Path.of(unit.getSourceFile().toUri())).toString();
            oracle.scan(unit, null);
        }
        System.out.println(oracle.json());
    }

    @Override
    public Void visitClass(ClassTree type, Void unused) {
        declare(type, type.getSimpleName());
        return super.visitClass(type, unused);
    }

    @Override
    public Void visitMethod(MethodTree method, Void unused) {
        declare(method, method.getName());
        return super.visitMethod(method, unused);
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
        Element callee = element(call.getMethodSelect());
        boolean isChained = callee != null && callee.getKind() == ElementKind.CONSTRUCTOR;
        note(call.getMethodSelect(), isChained ? callee.getEnclosingElement() : callee,
            isChained || callee instanceof ExecutableElement);
        return super.visitMethodInvocation(call, unused);
    }

    @Override
    public Void visitNewClass(NewClassTree call, Void unused) {
        Tree type = call.getIdentifier() instanceof ParameterizedTypeTree generic ? generic.getType() : call.getIdentifier();
        Element made = element(type);
        // The base of an anonymous class is a link of another kind.
        if (call.getClassBody() == null) {
            note(type, made, made != null && made.asType().getKind() == javax.lang.model.type.TypeKind.DECLARED);
        }
        return super.visitNewClass(call, unused);
    }

    Element element(Tree child) {
        return trees.getElement(new TreePath(getCurrentPath(), child));
    }

    /** The line on which a tree ends; 0 for one that the compiler made up. */
    long lastLine(Tree tree) {
        long end = trees.getSourcePositions().getEndPosition(unit, tree);
        return end > 0 ? unit.getLineMap().getLineNumber(end - 1) : 0;
    }

    void declare(Tree tree, Name name) {
        if (lastLine(tree) > 0) {
            String place = "{\"path\": \"%s\", \"line\": %d, \"name\": \"%s\"}".formatted(path, lastLine(tree), name);
            declared.put(trees.getElement(getCurrentPath()), place);
        }
    }

    void note(Tree callee, Element target, boolean isKnown) {
        String name = callee instanceof MemberSelectTree member ? member.getIdentifier().toString() : callee.toString();
        if (lastLine(callee) > 0) {
            var call = new Call(lastLine(callee), name, isKnown ? target : null);
            calls.computeIfAbsent(path, key -> new ArrayList<>()).add(call);
        }
    }

    String json() {
        return calls.entrySet().stream()
            .map(file -> file.getValue().stream()
                .map(this::json)
                .collect(Collectors.joining(",\n", "\"" + file.getKey() + "\": [", "]")))
            .collect(Collectors.joining(",\n", "{\"calls\": {", "}}"));
    }

    String json(Call call) {
        // The compiler makes up the accessors of a record, so they have no place.
        boolean isUnplaced = call.target != null && !declared.containsKey(call.target)
            && call.target.getEnclosingElement().getKind() == ElementKind.RECORD;
        String targets = call.target == null || isUnplaced ? "null" : "[" + declared.getOrDefault(call.target, "") + "]";
        return "{\"line\": %d, \"name\": \"%s\", \"targets\": %s, \"declared\": true}"
            .formatted(call.line, call.name, targets);
    }
}
