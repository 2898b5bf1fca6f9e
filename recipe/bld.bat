set "PYTHONPATH=%RECIPE_DIR%"
"%BUILD_PREFIX%\python.exe" -B -m jaxlib_recipe.steps.produce
if errorlevel 1 exit /b 1
