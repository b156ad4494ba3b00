shopping_list:
